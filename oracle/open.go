package oracle

import (
	"context"
	"fmt"
	"io"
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
	// Items is the whole table. A network takes its input scaling from it.
	Items []Item
	// ReadExamples reads the file of labelled pairs that "mlp:" names.
	ReadExamples func(path string) ([]Example, error)
	// Seed fixes a network's training.
	Seed uint64
	// Timeout is how long a child process may take over one request; zero means one minute.
	Timeout time.Duration
}

// Open returns the model that spec names: "onnx:FILE", "exec:COMMAND" or "mlp:PAIRS.csv".
func Open(ctx context.Context, spec string, config Config) (Model, error) {
	return nil, fmt.Errorf("unknown oracle %q", spec)
}
