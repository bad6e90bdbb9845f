package oracle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// Model is an Oracle that holds a resource, such as a child process, until it is closed.
type Model interface {
	Oracle
	io.Closer
}

// Config tells Open about the items that the model will be asked about.
type Config struct {
	Columns []Column
	// Items is the whole table. A network takes its input scaling from it, and it is checked against
	// the types of an ONNX model's inputs.
	Items []Item
	// ReadExamples reads the file of labelled pairs that "mlp:" names.
	ReadExamples func(path string) ([]Example, error)
	// Components gives a network only the principal components with an eigenvalue of 1 or more, as
	// the paper does. That suits correlated columns, and hides half of a table of independent ones.
	Components bool
	// Seed fixes a network's training.
	Seed uint64
	// Timeout is how long a child process may take over one request; zero means one minute.
	Timeout time.Duration
}

// Open returns the model that spec names: "onnx:FILE", "exec:COMMAND" or "mlp:PAIRS.csv". A child
// process lives until the model is closed or ctx ends.
func Open(ctx context.Context, spec string, config Config) (Model, error) {
	kind, argument := splitSpec(spec)
	if len(config.Columns) == 0 {
		return nil, errors.New("the items have no features to give to a model")
	}
	var o Oracle
	var err error
	switch kind {
	case "exec":
		return openExec(ctx, argument, config)
	case "onnx":
		o, err = openONNX(ctx, argument, config)
	case "mlp":
		o, err = trainOnFile(ctx, argument, config)
	default:
		err = fmt.Errorf("the oracle %q is not onnx:FILE, exec:COMMAND or mlp:PAIRS.csv", spec)
	}
	if err != nil {
		return nil, err
	}
	return closing{o, func() error { return nil }}, nil
}

// splitSpec gives no kind to a spec that has no argument.
func splitSpec(spec string) (kind, argument string) {
	kind, argument, _ = strings.Cut(spec, ":")
	if strings.TrimSpace(argument) == "" {
		return "", ""
	}
	return strings.ToLower(kind), argument
}

func trainOnFile(ctx context.Context, path string, config Config) (Oracle, error) {
	if config.ReadExamples == nil {
		return nil, errors.New("an mlp: oracle needs Config.ReadExamples")
	}
	examples, err := config.ReadExamples(path)
	if err != nil {
		return nil, err
	}
	return Train(ctx, examples, config)
}

// closing makes a Model of an Oracle.
type closing struct {
	Oracle
	close func() error
}

func (c closing) Close() error { return c.close() }
