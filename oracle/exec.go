package oracle

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	// protocolVersion numbers the JSON lines that docs/explaining.md describes.
	protocolVersion = 1
	// valuesPerRequest keeps a request to about a megabyte, and a slow model within the timeout.
	valuesPerRequest = 50_000
	// defaultTimeout leaves time to import a large library and load a model.
	defaultTimeout = time.Minute
)

type greeting struct {
	Version int      `json:"version"`
	Columns []string `json:"columns"`
}

// reply is any line from the child.
type reply struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	ID      int64  `json:"id"`
	// Pointers tell a null from a zero.
	Labels []*float64 `json:"labels"`
	Scores []*float64 `json:"scores"`
	Error  string     `json:"error"`
}

// remote is a model in a child process.
type remote struct {
	*process
	columns    []Column
	categories [][][]byte // by column and category, as JSON
	requests   atomic.Int64
}

func openExec(ctx context.Context, line string, config Config) (Model, error) {
	r := &remote{columns: config.Columns}
	hello := greeting{Version: protocolVersion}
	for _, column := range config.Columns {
		hello.Columns = append(hello.Columns, column.Name)
		r.categories = append(r.categories, categoriesAsJSON(column))
	}
	request, err := json.Marshal(hello)
	if err != nil {
		return nil, err
	}
	r.process, err = startProcess(ctx, line, cmp.Or(config.Timeout, defaultTimeout))
	if err != nil {
		return nil, err
	}
	var model Model
	err = r.call(ctx, append(request, '\n'), func(answer reply) string {
		switch {
		case answer.Version != protocolVersion:
			return fmt.Sprintf(`the first answer must have "version": %d`, protocolVersion)
		case answer.Kind == "pairs":
			model = closing{labelsOnly{r}, r.Close}
		case answer.Kind == "items":
			model = closing{ByScore(r), r.Close}
		default:
			return `the first answer must have "kind": "pairs" or "items"`
		}
		return ""
	})
	if err != nil {
		r.Close()
		return nil, err
	}
	return model, nil
}

// labelsOnly hides the Score method of a child that takes pairs.
type labelsOnly struct{ Oracle }

func categoriesAsJSON(column Column) [][]byte {
	codes := column.codes()
	texts := make([][]byte, len(column.Categories))
	for i, category := range column.Categories {
		if codes != nil {
			texts[i] = appendNumber(nil, codes[i])
		} else {
			texts[i], _ = json.Marshal(category) // every string has an encoding
		}
	}
	return texts
}

func appendNumber(line []byte, value float64) []byte {
	return strconv.AppendFloat(line, value, 'f', -1, 64)
}

// call sends a request. The check says what is wrong with the answer, if anything.
func (r *remote) call(ctx context.Context, request []byte, check func(reply) (fault string)) error {
	return r.ask(ctx, request, func(line []byte) error {
		var answer reply
		fault := "that is not the JSON object expected (print anything else to standard error)"
		if json.Unmarshal(line, &answer) == nil {
			if answer.Error != "" {
				return fmt.Errorf("reported the error %q", answer.Error)
			}
			fault = check(answer)
		}
		if fault != "" {
			return fmt.Errorf("answered %#.120q, but %s", line, fault)
		}
		return nil
	})
}

// Compare serves a child whose kind is "pairs".
func (r *remote) Compare(ctx context.Context, pairs []Pair) ([]Label, error) {
	labels := make([]Label, 0, len(pairs))
	for batch := range slices.Chunk(pairs, 1+valuesPerRequest/(2*len(r.columns))) {
		id, line := r.begin("pairs")
		for _, pair := range batch {
			if err := check(r.columns, pair.First, pair.Second); err != nil {
				return nil, err
			}
			line = r.appendItem(append(line, '['), pair.First)
			line = closeList(r.appendItem(line, pair.Second), "],")
		}
		err := r.call(ctx, closeList(line, "]}\n"), func(answer reply) string {
			if fault := answer.fault(id, "labels", answer.Labels, len(batch)); fault != "" {
				return fault
			}
			for _, label := range answer.Labels {
				if *label != 1 && *label != 0 && *label != -1 {
					return fmt.Sprintf("a label must be 1, 0 or -1, not %v", *label)
				}
				labels = append(labels, Label(*label))
			}
			return ""
		})
		if err != nil {
			return nil, err
		}
	}
	return labels, nil
}

// Score serves a child whose kind is "items".
func (r *remote) Score(ctx context.Context, items []Item) ([]float64, error) {
	if err := check(r.columns, items...); err != nil {
		return nil, err
	}
	scores := make([]float64, 0, len(items))
	for batch := range slices.Chunk(items, 1+valuesPerRequest/len(r.columns)) {
		id, line := r.begin("items")
		for _, item := range batch {
			line = r.appendItem(line, item)
		}
		err := r.call(ctx, closeList(line, "]}\n"), func(answer reply) string {
			if fault := answer.fault(id, "scores", answer.Scores, len(batch)); fault != "" {
				return fault
			}
			for _, score := range answer.Scores {
				scores = append(scores, *score)
			}
			return ""
		})
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// fault checks that a reply holds count numbers in answer to the request id.
func (r reply) fault(id int64, field string, numbers []*float64, count int) string {
	switch {
	case r.ID != id:
		return fmt.Sprintf(`it must repeat the request's "id": %d`, id)
	case len(numbers) != count:
		return fmt.Sprintf("it must have %d %q, not %d", count, field, len(numbers))
	case slices.Contains(numbers, nil):
		return fmt.Sprintf("the %q must be numbers, not null", field)
	}
	return ""
}

func (r *remote) begin(field string) (id int64, line []byte) {
	id = r.requests.Add(1)
	return id, fmt.Appendf(nil, `{"id":%d,%q:[`, id, field)
}

// appendItem writes an item and a comma.
func (r *remote) appendItem(line []byte, item Item) []byte {
	line = append(line, '[')
	for c, value := range item {
		switch {
		case math.IsNaN(value):
			line = append(line, "null"...)
		case len(r.categories[c]) > 0:
			line = append(line, r.categories[c][int(value)]...)
		default:
			line = appendNumber(line, value)
		}
		line = append(line, ',')
	}
	return closeList(line, "],")
}

// closeList replaces the comma after a list's last element.
func closeList(line []byte, end string) []byte { return append(line[:len(line)-1], end...) }
