package recipes

import (
	"context"
	"sync"
	"time"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// lazyNetwork is trained by the first cell that needs it. A resumed run gets the same one from the seed.
type lazyNetwork struct {
	sync.Mutex
	trained oracle.Oracle
}

func (s *survey) network(ctx context.Context, u *user) (oracle.Oracle, error) {
	u.network.Lock()
	defer u.network.Unlock()
	var err error
	if u.network.trained == nil {
		columns, rows := explain.Encode(s.items)
		config := oracle.Config{Columns: columns, Items: rows, Components: true, Seed: s.seed}
		u.network.trained, err = oracle.Train(ctx, explain.Examples(rows, u.train), config)
	}
	return u.network.trained, err
}

func (s *survey) measureNetwork(ctx context.Context, u *user, network oracle.Oracle) (grid.Outcome, error) {
	_, rows := explain.Encode(s.items)
	var train, test table.Confusion
	var questions []oracle.Pair
	examples := append(explain.Examples(rows, u.train), explain.Examples(rows, u.test)...)
	for _, example := range examples {
		questions = append(questions, example.Pair)
	}
	answers, err := network.Compare(ctx, questions)
	if err != nil {
		return grid.Outcome{}, err
	}
	for i, example := range examples {
		confusion := &test
		if i < len(u.train) {
			confusion = &train
		}
		confusion.Add(table.Label(example.Label), table.Label(answers[i]))
	}
	var o grid.Outcome
	record(&o, test)
	o.Set(onTraining, train.Agreement())
	return o, nil
}

// stopwatch times one thread's work apart from the network's answers, which the paper's times
// leave out too.
type stopwatch struct {
	network oracle.Oracle
	began   time.Time
	asking  time.Duration
}

func (w *stopwatch) Compare(ctx context.Context, pairs []oracle.Pair) ([]oracle.Label, error) {
	defer func(asked time.Time) { w.asking += time.Since(asked) }(time.Now())
	return w.network.Compare(ctx, pairs)
}

func (w *stopwatch) start() {
	w.began = time.Now()
	w.asking = 0
}

func (w *stopwatch) seconds() float64 { return (time.Since(w.began) - w.asking).Seconds() }
