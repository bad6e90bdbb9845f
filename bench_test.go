// The benchmarks run family × size × strategy, and each phase on its own:
//
//	go test -run '^$' -bench .
//	go test -run '^$' -bench Search/family=nim -sizes 100,10000 -limit 10s
//	go test -run '^$' -bench /family=file -tasks FOLDER
//
// docs/strategies.md explains the flags and the metrics.
package loas_test

import (
	"context"
	"flag"
	"os"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/strategy/maxsat"
	"github.com/loas/loas/learner/strategytest"
)

var suite strategytest.Suite

func TestMain(m *testing.M) {
	suite.Flags(flag.CommandLine)
	// With some 350 benchmarks, the usual second each would add minutes. -benchtime overrides this.
	if err := flag.Set("test.benchtime", "300ms"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// phase times one step, given the parsed task.
func phase(b *testing.B, step func(context.Context, strategytest.Case, *learner.Task) error) {
	suite.Each(b, func(b *testing.B, c strategytest.Case) {
		task, err := c.Read(b.Context())
		b.ReportAllocs()
		for err == nil && b.Loop() {
			err = step(b.Context(), c, task)
		}
		if err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	phase(b, func(ctx context.Context, c strategytest.Case, _ *learner.Task) error {
		_, err := c.Read(ctx)
		return err
	})
}

func BenchmarkSpace(b *testing.B) {
	phase(b, func(ctx context.Context, _ strategytest.Case, task *learner.Task) error {
		_, err := task.Space(ctx)
		return err
	})
}

// BenchmarkGround includes the space, whose candidates it evaluates.
func BenchmarkGround(b *testing.B) {
	phase(b, func(ctx context.Context, _ strategytest.Case, task *learner.Task) error {
		_, err := task.Problem(ctx)
		return err
	})
}

func BenchmarkSearch(b *testing.B) { suite.Benchmark(b, auto.All()...) }

// BenchmarkRules goes from a parsed task that learns rules to its theory.
func BenchmarkRules(b *testing.B) { suite.BenchmarkRules(b, auto.All()...) }

// BenchmarkWork shows whether a unit of counted work is about a nanosecond in every strategy.
func BenchmarkWork(b *testing.B) {
	suite.BenchmarkWork(b, append(auto.All(), maxsat.Strategy{Sliced: true})...)
}

// BenchmarkAuto sets the default strategy against the quickest of the others.
func BenchmarkAuto(b *testing.B) { suite.BenchmarkAgainst(b, auto.Strategy{}, auto.All()[1:]...) }

// BenchmarkLearn goes from text to theory, with the default strategy.
func BenchmarkLearn(b *testing.B) { learn(b, 0) }

// BenchmarkTheories is BenchmarkLearn for the ten best theories.
func BenchmarkTheories(b *testing.B) { learn(b, 10) }

func learn(b *testing.B, theories int) {
	suite.Each(b, func(b *testing.B, c strategytest.Case) {
		suite.Measure(b, c, func(ctx context.Context) (*learner.Result, error) {
			task, err := c.Read(b.Context())
			if err != nil {
				return nil, err
			}
			return learner.Learn(ctx, task, learner.Options{Strategy: auto.Strategy{}, Seed: 1, Theories: theories})
		})
	})
}
