package table

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/lists"
	"github.com/loas/loas/learner/table/internal/naming"
)

// Column is one feature of every item. Exactly one of its slices is set.
type Column struct {
	Name       string
	Numbers    []float64 // NaN is an absent fact
	Categories []string  // "" is an absent fact
	// Date says that the Numbers are days since 1970, and are to be shown as dates.
	Date bool
}

// Categorical reports whether the column holds categories rather than numbers.
func (c Column) Categorical() bool { return c.Categories != nil }

func (c Column) len() int { return len(c.Numbers) + len(c.Categories) }

// Items is a table with one row for each item. It never changes, and is safe
// for concurrent use.
type Items struct {
	ids     []string
	columns []Column

	// Both are built on first use, so that a short-lived table costs little.
	features func() encoding.Features
	byID     func() *naming.Index
}

// NewItems makes a table of the given columns, which it keeps without copying.
// With nil ids the items are called item0, item1 and so on.
func NewItems(ids []string, columns []Column) (*Items, error) {
	if len(columns) == 0 && ids == nil {
		return nil, errors.New("a table of items needs ids or at least one column")
	}
	if ids == nil {
		ids = numberedIDs(columns[0].len())
	} else if id, repeated := naming.FirstRepeat(ids); repeated {
		return nil, fmt.Errorf("two items have the id %q", id)
	}
	for _, c := range columns {
		if err := c.check(ids); err != nil {
			return nil, fmt.Errorf("column %q: %w", c.Name, err)
		}
	}
	if name, repeated := naming.FirstRepeat(columnNames(columns)); repeated {
		return nil, fmt.Errorf("two columns have the name %q", name)
	}
	return newItems(ids, columns), nil
}

func newItems(ids []string, columns []Column) *Items {
	return &Items{
		ids:      ids,
		columns:  columns,
		features: sync.OnceValue(func() encoding.Features { return encodeColumns(columns) }),
		byID:     sync.OnceValue(func() *naming.Index { return naming.NewIndex(ids) }),
	}
}

// Subset returns the table of only these rows, which must be distinct.
func (t *Items) Subset(rows []int) *Items {
	columns := slices.Clone(t.columns)
	for i, c := range columns {
		columns[i].Numbers = lists.Pick(c.Numbers, rows)
		columns[i].Categories = lists.Pick(c.Categories, rows)
	}
	return newItems(lists.Pick(t.ids, rows), columns)
}

// Without returns the table less one column.
func (t *Items) Without(column string) *Items {
	return newItems(t.ids, slices.DeleteFunc(slices.Clone(t.columns), func(c Column) bool { return c.Name == column }))
}

func (c Column) check(ids []string) error {
	if c.Numbers != nil && c.Categories != nil {
		return errors.New("it has both numbers and categories")
	}
	if c.len() != len(ids) {
		return fmt.Errorf("it has %d cells for %d items", c.len(), len(ids))
	}
	for i, x := range c.Numbers {
		if math.IsInf(x, 0) {
			return fmt.Errorf("the value of %q is infinite", ids[i])
		}
	}
	return nil
}

func numberedIDs(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = fmt.Sprint("item", i)
	}
	return ids
}

// Len returns the number of items.
func (t *Items) Len() int { return len(t.ids) }

// ID returns the id of the item in row i.
func (t *Items) ID(i int) string { return t.ids[i] }

// Index returns the row of the item with this id. Letter case and spacing may
// differ from the table's, unless that would leave more than one such item.
func (t *Items) Index(id string) (int, bool) { return t.byID().Find(id) }

// Columns returns the columns in their order. The caller must not change them.
func (t *Items) Columns() []Column { return t.columns }

// encoded returns the features, unless ctx ends while they are being built.
func (t *Items) encoded(ctx context.Context) (encoding.Features, error) {
	return cancel.Await(ctx, func() (encoding.Features, error) { return t.features(), nil })
}

func encodeColumns(columns []Column) encoding.Features {
	names := columnNames(columns)
	features := make(encoding.Features, len(columns))
	for i, atom := range encoding.AtomsOf(names) {
		f := &features[i]
		f.Name = names[i]
		f.Atom = atom
		if c := columns[i]; c.Categorical() {
			f.SetCategories(c.Categories)
		} else {
			f.Date = c.Date
			f.Scale = encoding.NewScale(c.Numbers)
			f.SetNumbers(c.Numbers)
		}
	}
	return features
}

func columnNames(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}
