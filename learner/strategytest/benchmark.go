package strategytest

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/generate"
)

// Suite is a set of benchmark tasks. The zero value has every family of
// package generate, at a usual size and a large one.
type Suite struct {
	Sizes   []int         // numbers of orderings or examples, in place of each family's own
	Seed    uint64        // of the generators; 0 means 1
	Folders []string      // of more .las files, whose flags an index.tsv beside them may give
	Limit   time.Duration // for each search; 0 means one second
}

// Flags adds -sizes, -seed, -tasks and -limit, which fill in the suite.
func (s *Suite) Flags(flags *flag.FlagSet) {
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "generate the benchmark tasks from this seed")
	flags.DurationVar(&s.Limit, "limit", s.Limit, "stop each search after this `time` (default 1s)")
	flags.Func("tasks", "also benchmark the .las files in this `folder`; may be repeated", func(folder string) error {
		s.Folders = append(s.Folders, folder)
		return nil
	})
	const sizesUsage = "generate tasks with these `numbers` of orderings or examples, separated by commas"
	flags.Func("sizes", sizesUsage, func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			size, err := strconv.Atoi(strings.TrimSpace(text))
			if err != nil || size < 1 {
				return fmt.Errorf("%q is not a positive number", text)
			}
			s.Sizes = append(s.Sizes, size)
		}
		return nil
	})
}

// Case is one task of a suite.
type Case struct {
	Read       func(context.Context) (*learner.Task, error) // parses it anew, and applies its flags
	UpperBound int64                                        // a score that some theory has, or learner.Infinite
}

// Each runs a sub-benchmark for each task that learns only weak constraints, named "family=nim/size=40"
// or, for a file, "family=file/size=NAME". A task is made only if -bench selects it.
func (s Suite) Each(b *testing.B, benchmark func(*testing.B, Case)) { s.each(b, false, benchmark) }

// EachWithRules is Each for the tasks that learn rules.
func (s Suite) EachWithRules(b *testing.B, benchmark func(*testing.B, Case)) {
	s.each(b, true, benchmark)
}

func (s Suite) each(b *testing.B, learnsRules bool, benchmark func(*testing.B, Case)) {
	families := generate.Families()
	if learnsRules {
		families = generate.RuleFamilies()
	}
	for _, family := range families {
		sizes := family.Sizes
		if s.Sizes != nil {
			sizes = s.Sizes
		}
		for _, size := range sizes {
			b.Run(fmt.Sprintf("family=%s/size=%d", family.Name, size), func(b *testing.B) {
				task := family.Task(size, cmp.Or(s.Seed, 1))
				read := func(context.Context) (*learner.Task, error) { return task.Parse() }
				benchmark(b, Case{Read: read, UpperBound: task.HiddenScore})
			})
		}
	}
	entries, err := tasklist.Find(s.Folders...)
	if err != nil {
		b.Fatal(err)
	}
	for _, entry := range entries {
		b.Run("family=file/size="+strings.ReplaceAll(entry.Name, "/", "_"), func(b *testing.B) {
			read := func(ctx context.Context) (*learner.Task, error) {
				return learner.ReadTask(ctx, nil, entry.Flags, entry.Path)
			}
			if task, err := read(b.Context()); err == nil && task.LearnsRules() != learnsRules {
				b.SkipNow()
			}
			benchmark(b, Case{read, *cmp.Or(entry.Optimum, entry.UpperBound, new(learner.Infinite))})
		})
	}
}

// Benchmark times the strategies on the default suite: see [Suite.Benchmark].
func Benchmark(b *testing.B, strategies ...learner.Strategy) { Suite{}.Benchmark(b, strategies...) }

// Benchmark times [learner.Solve] with each strategy on each task that it
// takes, and reports the metrics of [Suite.Measure].
func (s Suite) Benchmark(b *testing.B, strategies ...learner.Strategy) {
	s.eachProblem(b, func(b *testing.B, c Case, problem *learner.Problem) {
		for _, strategy := range strategies {
			b.Run("strategy="+strategy.Name(), func(b *testing.B) { s.Measure(b, c, solving(problem, strategy)) })
		}
	})
}

// BenchmarkRules times the strategies on the default suite: see [Suite.BenchmarkRules].
func BenchmarkRules(b *testing.B, strategies ...learner.Strategy) {
	Suite{}.BenchmarkRules(b, strategies...)
}

// BenchmarkRules is [Suite.Benchmark] for the tasks that learn rules. It times [learner.Learn] on
// the parsed task, since such a search decides what is generated and ground.
func (s Suite) BenchmarkRules(b *testing.B, strategies ...learner.Strategy) {
	s.EachWithRules(b, func(b *testing.B, c Case) {
		task, err := c.Read(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		for _, strategy := range strategies {
			if _, takesRules := strategy.(learner.RuleStrategy); !takesRules {
				continue
			}
			b.Run("strategy="+strategy.Name(), func(b *testing.B) {
				s.Measure(b, c, func(ctx context.Context) (*learner.Result, error) {
					return learner.Learn(ctx, task, learner.Options{Strategy: strategy, Seed: 1})
				})
			})
		}
	})
}

// eachProblem is Each, with the task compiled.
func (s Suite) eachProblem(b *testing.B, benchmark func(*testing.B, Case, *learner.Problem)) {
	s.Each(b, func(b *testing.B, c Case) {
		task, err := c.Read(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		problem, err := task.Problem(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		benchmark(b, c, problem)
	})
}

func solving(problem *learner.Problem, strategy learner.Strategy) func(context.Context) (*learner.Result, error) {
	return func(ctx context.Context) (*learner.Result, error) {
		return learner.Solve(ctx, problem, learner.Options{Strategy: strategy, Seed: 1})
	}
}

func (s Suite) limit() time.Duration { return cmp.Or(s.Limit, time.Second) }

// Measure times a search under the suite's limit. Beside allocations it reports
// the last run's score, its gap to the lower bound (both absent with no theory),
// and the share of runs that ended in a proof. A false bound fails the benchmark.
func (s Suite) Measure(b *testing.B, c Case, search func(context.Context) (*learner.Result, error)) {
	b.ReportAllocs()
	var result *learner.Result
	var proofs float64
	for b.Loop() {
		result = s.searchOnce(b, c, search)
		if proven(result) {
			proofs++
		}
	}
	b.ReportMetric(proofs/float64(b.N), "proven")
	if result.Found() {
		b.ReportMetric(float64(result.Score), "score")
		b.ReportMetric(float64(result.Score-result.LowerBound), "gap")
	}
}

func (s Suite) searchOnce(b *testing.B, c Case, search func(context.Context) (*learner.Result, error)) *learner.Result {
	ctx, cancel := context.WithTimeout(b.Context(), s.limit())
	defer cancel()
	result, err := search(ctx)
	switch {
	case errors.Is(err, learner.ErrDeclined):
		b.Skip(err)
	case err != nil:
		b.Fatal(err)
	case result.LowerBound > c.UpperBound:
		b.Fatalf("the lower bound is %s, but a theory with score %d is known", number(result.LowerBound), c.UpperBound)
	}
	return result
}
