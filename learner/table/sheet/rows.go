package sheet

import (
	"context"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/internal/lists"
	"github.com/loas/loas/learner/table/internal/naming"
)

// Layout names the columns of a table of items that are not features. Any may be "".
type Layout struct {
	// At most one of these holds the preferences: a number that is better when
	// higher, one that is better when lower, or a mark on each chosen row.
	Score, Rank, Chosen string
	// Group tells apart the sets of rows that were compared, and Person whose they are.
	Group, Person string
	// By splits the rows into parts, such as users, that are each fitted alone.
	By string
	// Where keeps only the rows that match, as in PairOptions.
	Where []string
}

func (l Layout) target() string { return l.Score + l.Rank + l.Chosen }

// Rows are items with the other columns of their Layout. Each slice is by item, or nil.
type Rows struct {
	Items  *table.Items
	Scores []float64 // higher is better
	Chosen bool      // the scores are 1 for a chosen row, and otherwise 0

	Groups, People, Parts []string
}

// ReadRows is ReadItems for a table that also holds preferences or groups. It needs no ids.
func ReadRows(
	ctx context.Context, name string, r io.Reader, layout Layout, opts ItemOptions,
) (rows Rows, notes []string, err error) {
	return read(ctx, name, r, opts.Decimal, func(g *grid) (Rows, error) { return g.items(ctx, layout, opts) })
}

// Sets returns the rows that belong together, with their scores. Sets of
// different people are apart even if they have one name.
func (r Rows) Sets() [][]table.Scored {
	var sets [][]table.Scored
	for _, rows := range lists.Groups(r.setKeys()) {
		set := make([]table.Scored, len(rows))
		for i, row := range rows {
			set[i].Item = row
			if r.Scores != nil {
				set[i].Score = r.Scores[row]
			}
		}
		sets = append(sets, set)
	}
	return sets
}

// SetName names the set of a row by its person and group, or is "" if the rows have neither.
func (r Rows) SetName(row int) string {
	var names []string
	for _, column := range [][]string{r.People, r.Groups} {
		if column != nil {
			names = append(names, column[row])
		}
	}
	return strings.Join(names, "/")
}

func (r Rows) setKeys() [][3]string {
	keys := make([][3]string, r.Items.Len())
	for k, column := range [][]string{r.Groups, r.People, r.Parts} {
		for row, cell := range column {
			keys[row][k] = cell
		}
	}
	return keys
}

// Preferences returns what the scores say within each set, and how many pairs
// that implies. Past table.MaxImpliedPairs it has a sample of them.
func (r Rows) Preferences(seed uint64) (p table.Preferences, implied int64) {
	if r.Chosen {
		p = table.Choices(r.Sets())
		implied = int64(len(p.Pairs))
	} else {
		p.Pairs, implied = table.PairsOf(r.Sets(), seed)
		p.Scores = r.Scores
	}
	if r.People != nil {
		p.People, _ = lists.Number[int](r.People)
	}
	return p, implied
}

// Part is what belongs to one value of a By column.
type Part[T any] struct {
	Name  string
	Value T
}

// Split returns the rows of each part, in the order in which the parts come.
func (r Rows) Split() []Part[Rows] {
	if r.Parts == nil {
		return []Part[Rows]{{Value: r}}
	}
	var parts []Part[Rows]
	for _, rows := range lists.Groups(r.Parts) {
		own := Rows{
			Items:  r.Items.Subset(rows),
			Scores: lists.Pick(r.Scores, rows),
			Chosen: r.Chosen,
			Groups: lists.Pick(r.Groups, rows),
			People: lists.Pick(r.People, rows),
		}
		parts = append(parts, Part[Rows]{Name: r.Parts[rows[0]], Value: own})
	}
	return parts
}

// keys reads a column that must have a value in every row. It returns nil for the name "".
func (g *grid) keys(name string) ([]string, error) {
	if name == "" {
		return nil, nil
	}
	column, err := g.named(name)
	if err != nil {
		return nil, err
	}
	keys := g.cells(column)
	if i := slices.Index(keys, ""); i >= 0 {
		return nil, g.errorf(g.rows[i].line, "this row has no value in column %q", g.header.cells[column])
	}
	return keys, nil
}

func (g *grid) cells(column int) []string {
	cells := make([]string, len(g.rows))
	for i, r := range g.rows {
		cells[i] = trimZeroFraction(r.cells[column])
	}
	return cells
}

// scores reads the layout's preferences so that higher is better.
func (g *grid) scores(layout Layout, decimal Decimal) ([]float64, error) {
	if layout.target() == "" {
		return nil, nil
	}
	column, err := g.named(layout.target())
	if err != nil {
		return nil, err
	}
	if layout.Chosen != "" {
		return g.marks(column)
	}
	scores, err := g.onlyNumbers(column, decimal)
	if layout.Rank != "" {
		for i := range scores {
			scores[i] = -scores[i]
		}
	}
	return scores, err
}

func (g *grid) marks(column int) ([]float64, error) {
	marks := make([]float64, len(g.rows))
	for i, cell := range g.cells(column) {
		switch strings.ToLower(strings.TrimPrefix(cell, "'")) {
		case "1", "true", "t", "yes", "y", "x":
			marks[i] = 1
		case "0", "false", "f", "no", "n", "":
		default:
			return nil, g.errorf(g.rows[i].line, "column %q has %.60q; mark a chosen row with 1, true, yes or x, "+
				"and the others with 0, false, no or nothing", g.header.cells[column], cell)
		}
	}
	return marks, nil
}

// noteOddSets tells of choice sets that do not have exactly one chosen row.
func (g *grid) noteOddSets(rows Rows) {
	var none, several []int // their first lines
	sets := rows.Sets()
	for _, set := range sets {
		var chosen float64
		for _, s := range set {
			chosen += s.Score
		}
		switch line := g.rows[set[0].Item].line; {
		case chosen == 0 || int(chosen) == len(set):
			none = append(none, line)
		case chosen > 1:
			several = append(several, line)
		}
	}
	if len(none) > 0 {
		g.notef("%d of the %d sets, such as that on line %d, have no row chosen or all of them, and say nothing",
			len(none), len(sets), none[0])
	}
	if len(several) > 0 {
		g.notef("%d of the %d sets, such as that on line %d, have several rows chosen; "+
			"if the sets are numbered anew for each person, name that column with --person",
			len(several), len(sets), several[0])
	}
}

var (
	setNames = []string{
		"set", "setid", "choiceset", "choiceid", "chid", "task", "situation", "query", "queryid", "qid",
	}
	personNames = []string{
		"person", "personid", "user", "userid", "respondent", "respondentid", "participant", "subject",
	}
)

// checkUngrouped stops at a column that splits the rows into choice sets or
// rankings, since rows of different ones must not be compared.
func (g *grid) checkUngrouped(roles []role, scores []float64) error {
	// Fewer sets than this can look so by chance.
	const enoughSets = 8
	var found []string
	for column, name := range g.header.cells {
		if roles[column] != undecided {
			continue
		}
		named := slices.Contains(setNames, naming.Fold(name)) || slices.Contains(groupNames, naming.Fold(name))
		sets := g.completeSets(column, scores)
		if sets >= enoughSets || named && sets > 1 {
			found = append(found, name)
		} else if slices.Contains(setNames, naming.Fold(name)) && 2*len(g.distinct(column)) <= len(g.rows) {
			g.notef("rows with different values of column %q are compared; --group %[1]q would keep them apart", name)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return g.errorf(g.header.line, "each value of %s seems to be a choice set or a ranking of its own; "+
		"say which column tells those apart with --group, or compare all the rows with --ignore", list(found))
}

// completeSets returns how many sets the column makes, if each has one chosen
// row or the ranks from 1, and otherwise 0. A set is a run of one value, or else all its rows.
func (g *grid) completeSets(column int, scores []float64) int {
	if slices.ContainsFunc(scores, func(x float64) bool { return x != math.Trunc(x) }) {
		return 0
	}
	cells := g.cells(column)
	var runs [][]int
	for row, cell := range cells {
		if row == 0 || cell != cells[row-1] {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], row)
	}
	incomplete := func(rows []int) bool {
		own := lists.Pick(scores, rows)
		for i, x := range own {
			own[i] = math.Abs(x)
		}
		slices.Sort(own)
		last := len(own) - 1
		if last == 0 {
			return true
		}
		oneChosen := own[last] == 1 && own[last-1] == 0
		ranked := own[0] == 1 && own[last] == float64(len(own)) && len(slices.Compact(own)) == last+1
		return !oneChosen && !ranked
	}
	if !slices.ContainsFunc(runs, incomplete) {
		return len(runs)
	}
	if sets := lists.Groups(cells); !slices.ContainsFunc(sets, incomplete) {
		return len(sets)
	}
	return 0
}

// withoutTarget leaves out each column, of those with these folded names, that
// only repeats the rankings. As a feature it would explain them and nothing else.
func (g *grid) withoutTarget(items *table.Items, rankings [][]table.Scored, names []string) *table.Items {
	for _, c := range items.Columns() {
		if !c.Categorical() && slices.Contains(names, naming.Fold(c.Name)) && restates(c.Numbers, rankings) {
			g.notef("column %q of the items only repeats the preferences, and is left out", c.Name)
			items = items.Without(c.Name)
		}
	}
	return items
}

// restates reports whether the numbers only rise, or only fall, along every ranking.
func restates(numbers []float64, rankings [][]table.Scored) bool {
	var rises, falls bool
	for _, ranking := range rankings {
		sorted := slices.SortedFunc(slices.Values(ranking), func(a, b table.Scored) int {
			return int(table.LabelOf(a.Score, b.Score))
		})
		for i := 1; i < len(sorted); i++ {
			if sorted[i].Score > sorted[i-1].Score {
				rises = rises || numbers[sorted[i].Item] > numbers[sorted[i-1].Item]
				falls = falls || numbers[sorted[i].Item] < numbers[sorted[i-1].Item]
			}
		}
	}
	return rises != falls
}
