package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/loas/loas/learner/table"
)

// describe gives a reader's whole outcome as one line.
func describe(text string, opts ItemOptions) (outcome, notes string) {
	items, all, err := ReadItems(context.Background(), "i.csv", strings.NewReader(text), opts)
	if err != nil {
		return err.Error(), ""
	}
	for i := range items.Len() {
		outcome += items.ID(i) + " "
	}
	for _, c := range items.Columns() {
		if c.Categorical() {
			outcome += fmt.Sprintf("%s=%q ", c.Name, c.Categories)
		} else {
			outcome += fmt.Sprintf("%s=%v ", c.Name, c.Numbers)
		}
	}
	return strings.TrimSpace(outcome), strings.Join(all, "\n")
}

func TestSavedFormsReadAlike(t *testing.T) {
	const clean = "id,price,colour\na,1234.5,red\nb,-0.25,\nc,,dark blue\n"
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	utf16, err := encoder.String(strings.ReplaceAll(clean, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\ufeff" + clean,
		"UTF-16 tabs":     utf16,
		"Windows":         strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":         strings.ReplaceAll(clean, "\n", "\r"),
		"decimal commas":  "id;price;colour\na;1.234,5;red\nb;-0,25;\nc;;dark blue",
		"named separator": "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"quoted":          "\"ID\",price,colour\n\"a\",\"1,234.50\",\"red\"\nb,-.25,\"\"\nc,\"\", \"dark blue\"\n",
		"spaces":          " Id , price , colour \n a , 1 234.5 , red\u00a0\n b , −0.25 , \n c , N/A , dark blue\n",
		"currency":        "id,price,colour\na,\"$1,234.50\",red\nb,($0.25),\nc,,dark blue\n",
		"title":           "Hats, spring\n\nOur range,,\n,,\n" + clean + ",,\n\n",
		"comment":         "# made by a, b, c, d and e\n" + clean,
		"blank columns":   ",id,price,,colour,\n,a,1234.5,,red,\n,b,-0.25,,,\n,c,,,dark blue,\n",
		"frame index":     ",id,price,colour\n0,a,1.2345e3,red\n1,b,-0.25,\n2,c,NaN,dark blue\n",
	} {
		got, _ := describe(text, ItemOptions{})
		if got != `a b c price=[1234.5 -0.25 NaN] colour=["red" "" "dark blue"]` {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestItems(t *testing.T) {
	for _, c := range []struct {
		text       string
		opts       ItemOptions
		want, note string
	}{
		{"id,category\na,1\nb,2.0", ItemOptions{}, `category=["1" "2"]`, "taken as categories"},
		{"id,category\na,1\nb,2", ItemOptions{Numeric: []string{"Category"}}, "category=[1 2]", ""},
		{"id,zip,x\na,007,1\nb,7,2", ItemOptions{Categorical: []string{"zip"}, Ignore: []string{"x"}},
			`a b zip=["007" "7"]`, ""},
		{"x,name\n1,a\n1,b", ItemOptions{ID: "name"}, "a b x=[1 1]", ""},
		{"sku,x\n7,1\n8,2", ItemOptions{}, "7 8 x=[1 2]", "ids are taken from the first column"},
		{"id,c\na,Red\nb,red", ItemOptions{}, `c=["Red" "red"]`, "different categories"},
		{"id,x\na,1\nTotal,1", ItemOptions{}, `i.csv:3: the last row, "Total", looks like a summary`, ""},
		{"id,x\nTotal,1\na,1", ItemOptions{}, "Total a", ""},
		{"id,x\na,1.234\nb,2", ItemOptions{}, "x=[1.234 2]", ""},
		{"id;x;y\na;1.234;0,5", ItemOptions{}, "x=[1234] y=[0.5]", ""},
		{"id;x\na;1,234", ItemOptions{Decimal: Comma}, "x=[1.234]", ""},

		{"id;x\na;1,234", ItemOptions{}, `i.csv:2: "1,234" in column "x" could be 1234 or 1.234`, ""},
		{"id;x\na;1.234", ItemOptions{}, "--decimal point or --decimal comma", ""},
		{"id;x\na;1,5\nb;2.5", ItemOptions{},
			`i.csv:2: column "x" has a decimal comma in "1,5", but a decimal point in "2.5" on line 3`, ""},
		{"id,x\na,1.5", ItemOptions{Decimal: Comma}, "not a number with a decimal comma", ""},
		{"id,x\na,1\n\nb,l2\nc,3", ItemOptions{}, `i.csv:4: column "x" holds numbers, but this row has "l2"`, ""},
		{"id,x\na,5%\nb,0.1", ItemOptions{}, "use one unit", ""},
		{"id,x\na,1\na,2", ItemOptions{}, `i.csv:3: the id "a" is on line 2 too`, ""},
		{"id,x,x\na,1,2", ItemOptions{}, `two columns have the name "x"`, ""},
		{"id,x,,y\na,1,2,3", ItemOptions{}, "i.csv:2: column 3 has the value", ""},
		{"id,x,y\na,1,2\nb,1\nc,1,2", ItemOptions{}, "i.csv:3: this row has 2 cells", ""},
		{"id,x\na,1,5\nb,2,5\nc,3,5", ItemOptions{}, "i.csv:2: this row has 3 cells", ""},
		{"a,1,2\nb,3,4", ItemOptions{}, "must name the columns", ""},
		{"id,x\na,1\nid,x\nb,2", ItemOptions{}, "i.csv:3: this row repeats the header", ""},
		{"id,x\na,\"1\nb,2", ItemOptions{}, "i.csv:2: ", ""},
		{"id,x\na,cr\xe8me", ItemOptions{}, "i.csv:2: this is not UTF-8", ""},
		{"id,x\na,1", ItemOptions{Ignore: []string{"y"}}, `there is no column "y"; the columns are "id", "x"`, ""},
		{"\n,\n", ItemOptions{}, "the file is empty", ""},
	} {
		if got, notes := describe(c.text, c.opts); !strings.Contains(got, c.want) || !strings.Contains(notes, c.note) {
			t.Errorf("%q: got %s with notes %q; want %s with %q", c.text, got, notes, c.want, c.note)
		}
	}
}

func threeItems(t testing.TB) *table.Items {
	items, err := table.NewItems([]string{"Hat 1", "b", "7"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return items
}

type preferenceCase struct{ text, where, want string }

func checkPreferences[T []table.Pair | [][]table.Scored](
	t *testing.T,
	read func(context.Context, string, io.Reader, *table.Items, PairOptions) (T, []string, error),
	cases []preferenceCase,
) {
	for _, c := range cases {
		opts := PairOptions{Where: strings.Fields(c.where)}
		result, notes, err := read(t.Context(), "p.csv", strings.NewReader(c.text), threeItems(t), opts)
		if got := fmt.Sprint(result, notes, err); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestPairs(t *testing.T) {
	const users = "user,first,second,label\n3,b,7,1\n3,7,b,-1\n4,b,7,-1\n4,b,7,1\n"
	checkPreferences(t, ReadPairs, []preferenceCase{
		{"Second;FIRST;op;penalty\nb;hat1;<;2\n7.0;b;=;\nb;7;>;3,0", "", "[{0 1 < 2} {1 2 = 0} {2 1 > 3}] [] <nil>"},
		{"first,second,label\nb,7,+1\nb,7,-1.0", "", "[{1 2 < 0} {1 2 > 0}] []"},
		{users, "User=4", "[{1 2 > 0} {1 2 < 0}] [] <nil>"},
		{users, "user=3 user=4 label=1", "[{1 2 < 0} {1 2 < 0}] [] <nil>"},
		{users, "", `all 2 values of column "user" are pooled`},
		{users, "user=5", `no row has user=5; the values of that column are "3", "4"`},
		{users, "user", "COLUMN=VALUE"},
		{"first,second,label\nb,7,1\nb,7,0", "", "0 means a tie"},
		{"first,second,label\nb,7,1\n\nb,c,1", "", `p.csv:4: no item has the id "c"`},
		{"first,second,label\nb,7,2", "", `p.csv:2: the label is "2"`},
		{"first,second,label,penalty\nb,7,1,0", "", "p.csv:2: the penalty is 0"},
		{"b,7,1\n7,b,1", "", "must name the columns first and second, or winner and loser"},
	})
}

func TestRankings(t *testing.T) {
	checkPreferences(t, ReadRankings, []preferenceCase{
		{"ranking,rank2,Rank 1,rank3\n1,b,7,\n2,7,b,Hat 1", "", "[[{2 -0} {1 -1}] [{1 -0} {2 -1} {0 -2}]] [] <nil>"},
		{"user,id,rank\n1,b,1\n2,b,2\n1,7,1", "", "[[{1 -1} {2 -1}] [{1 -2}]]"},
		{"item,score\nb,0.5\n7,2", "", "[[{1 0.5} {2 2}]] [] <nil>"},
		{"b\n7\nHat 1", "", "[[{1 -0} {2 -1} {0 -2}]] [] <nil>"},
		{"best first\nb\n7", "", "[[{1 -0} {2 -1}]]"},
		{"rank1,rank2\nb,b", "", `p.csv:2: this ranking has "b" twice`},
		{"id,rank\nb,1\nb,2", "", `p.csv:3: "b" is on line 2 too`},
		{"id,x\nb,1", "", "must name the columns"},
	})
}

// FuzzReaders looks for a panic on any text.
func FuzzReaders(f *testing.F) {
	f.Add("id;x;category\nb;1.234,5;1\n7;-;2\n")
	f.Add("Title,,,\nfirst,second,label,penalty\nb,7,<,2\n")
	f.Add("sep=\t\nrank1\trank2\nb\t7\n")
	f.Add(",user,id,score\n0,1,b,\"$1,000\"\n")
	items := threeItems(f)
	f.Fuzz(func(t *testing.T, text string) {
		read, scores, _, err := ReadScoredItems(t.Context(), "i.csv", strings.NewReader(text), "score", ItemOptions{})
		if err == nil && len(scores) != read.Len() {
			t.Errorf("%d scores for %d items", len(scores), read.Len())
		}
		describe(text, ItemOptions{})
		_, _, _ = ReadPairs(t.Context(), "p.csv", strings.NewReader(text), items, PairOptions{})
		_, _, _ = ReadRankings(t.Context(), "p.csv", strings.NewReader(text), items, PairOptions{})
	})
}

// stalled is input that never comes. It ends the context once it is waited for.
type stalled struct {
	stop     func()
	released <-chan struct{}
}

func (s stalled) Read([]byte) (int, error) {
	s.stop()
	<-s.released
	return 0, io.EOF
}

func TestReadersStopWhileInputIsAwaited(t *testing.T) {
	items := threeItems(t)
	for name, read := range map[string]func(context.Context, io.Reader) error{
		"items": func(ctx context.Context, r io.Reader) error {
			_, _, err := ReadItems(ctx, "-", r, ItemOptions{})
			return err
		},
		"pairs": func(ctx context.Context, r io.Reader) error {
			_, _, err := ReadPairs(ctx, "-", r, items, PairOptions{})
			return err
		},
		"rankings": func(ctx context.Context, r io.Reader) error {
			_, _, err := ReadRankings(ctx, "-", r, items, PairOptions{})
			return err
		},
		"theory": func(ctx context.Context, r io.Reader) error {
			_, err := table.ReadTheory(ctx, "-", r)
			return err
		},
	} {
		cause := errors.New("time is up")
		ctx, stop := context.WithCancelCause(t.Context())
		input := stalled{stop: func() { stop(cause) }, released: t.Context().Done()}
		if err := read(ctx, input); !errors.Is(err, cause) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
