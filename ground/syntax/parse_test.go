package syntax

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestErrors(t *testing.T) {
	const million = 1_000_000
	for _, c := range []struct{ in, want string }{
		{"a.\n% é\np(\"é\", 1 2).", `f:3:10: expected ")", found "2"`},
		{"a.\r\nb.\rc d.", "f:3:3:"},
		{"a :- b", `f:1:7: expected "," or ".", but the text ends here`},
		{"a\nb.", `f:2:1: expected "." or ":-", found "b"`},
		{"Pasta.", "names start with a small letter"},
		{"p(caffè).", "f:1:7: unexpected character 'è': names are ASCII"},
		{"p(“a”).", "straight double quotes"},
		{"p(\xff).", "unexpected byte 0xff"},
		{"p(\"a).\nq(\"b\").", "not closed on its line"},
		{`p("a`, "never closed"},
		{"p(1.5).", "no decimal numbers"},
		{"p(2147483648).", "outside the range of 32 bits"},
		{"p(-(-2147483648)).", "outside the range of 32 bits"},
		{"p(12ab).", "not a number"},
		{"p(_1).", "neither a name nor a variable"},
		{":- 1 < 2 < { a }.", "an aggregate cannot stand in a chain"},
		{"#modeo(1, 1 < var(t) < 3).", "a mode cannot be a chain"},
		{"#pos(flat1-0, {}, {}).", `f:1:6: an id cannot hold a hyphen, as "flat1-0" does: write flat1_0`},
		{"#brave_ordering(o, a, b-c-1).", "write b_c_1"},
		{"#brave_ordering(o-1@2, a, b).", "write o_1"},
		{"#pos(a.1, {}, {}).", `an id cannot hold '.'`},
		{"#pos(flat 1, {}, {}).", `an id cannot hold ' '`},
		{"#pos(Flat, {}, {}).", "starts with a small letter"},
		{`#pos("a", {}, {}).`, "an id has no quotes"},
		{"#pos(a@-1, {}, {}).", "expected a penalty"},
		{"#pos(a@0.5, {}, {}).", "no decimal numbers"},
		{"#constant(my-type, 1).", "write my_type"},
		{"#modeo(p, (anti-reflexive)).", "write anti_reflexive"},
		{"has-garden(1).", "a name cannot hold a hyphen"},
		{"#modeo(1, has-garden(var(t))).", "a name cannot hold a hyphen"},
		{"#brave_ordering(cheap, lit, [-2@1], <=).", "f:1:29: an ordering against a list of costs is not supported"},
		{"#cautious_ordering(lit, [1@1]).", "against a list of costs"},
		{"#brave_ordering([1@1], lit).", "against a list of costs"},
		{"#pos(a, {p}).", "needs both {INCLUSIONS} and {EXCLUSIONS}"},
		{"#pos(a, {p; q}, {}).", "not semicolons"},
		{"#pos(a, {}, {p. q.}).", "the third braces"},
		{"#pos(a, {not p}, {}).", `an inclusion has no "not"`},
		{"#modeo(1, p, positive).", "in brackets, such as (positive)"},
		{"#brave_order(a, b).", "did you mean #brave_ordering?"},
		{"#wieght(1).", "did you mean #weight?"},
		{":~ p.[1@1].", "no full stop after it"},
		{":~ p.[1:1]", "not [WEIGHT:LEVEL]"},
		{":~ p. q.", "the cost of the weak constraint"},
		{"p([a,b]).", "no lists"},
		{`p :- \+ q.`, `write "not"`},
		{`p :- 1 \= 2.`, `write "!="`},
		{"not { a }.", "cannot be negated"},
		{":- { a : { b } }.", "an aggregate cannot stand here"},
		{"#script (python) x #end.", "#script is not supported"},
		{"#external a.", "#external is not supported"},
		{"#program step(t).", "#program parts other than base"},
		{"#include <incmode>.", "#include <...> is not supported"},
		{"&sum { 1 } > 2.", "theory atoms"},
		{"p(@f(1)).", "external functions"},
		{"#modem(m).", "#modem is not supported"},
		{"#modeb(1, not p).", "FastLAS's syntax"},
		{"#modeb(p(num_var(t))).", "FastLAS's syntax"},
		{`#final_bias("p.").`, "FastLAS's syntax"},
		{"#modeh(var(t) < 1).", "a #modeh is an atom"},
		{"#modeh(p(_)).", "cannot hold a variable"},
		{"1 ~ :~ p.[1@X]", "level of a candidate"},
		{"#maxh(1).", `unknown directive "#maxh"`},
		{"#maxp(-1).", "a whole number of at least 0"},
		{"#modeo(1, not p).", "(negative)"},
		{"#modeo(p(X)).", "var(TYPE)"},
		{"#weight(1+2).", "an integer, a range such as -9..9 or the name of a type"},
		{"#weight(1..N).", "an integer, a range such as -9..9 or the name of a type"},
		{"#pos(1, {}, {}).", "expected an id"},
		{"#pos(a, {p(X)}, {}).", "f:1:10: an inclusion cannot hold a variable"},
		{"#pos(a, {}, {p(1..2)}).", "an exclusion must be one atom"},
		{"#pos(a, {}, {}, {:~ p.[1@1]}).", "a weak constraint cannot stand in the context"},
		{"#pos(a, {}, {}, {p.\n#pos(b, {}, {}).",
			`f:2:1: #pos cannot stand in the context of an example: is a "})." missing`},
		{"#brave_ordering(o@1, a).", "needs two examples"},
		{"#brave_ordering(o, a, b, =<).", `write "<=" in place of "=<"`},
		{`#bias(":- p(.").`, "f:1:13: expected a term"},
		{`#bias("#maxp(1).").`, "belongs in a learning task"},
		{"#ilasp_script x", `no "#end."`},
		{":- " + strings.Repeat("#true,", 3*million), "more than 2000000 terms and literals"},
		{"p" + strings.Repeat("(f", million), "nested more than"},
		{"p(" + strings.Repeat("(", million), "nested more than"},
		{"p(" + strings.Repeat("-", million), "nested more than"},
		{"p(" + strings.Repeat("|", million), "nested more than"},
		{"p(" + strings.Repeat("1+", million), "nested more than"},
		{"p(" + strings.Repeat("2**", million), "nested more than"},
	} {
		_, err := ParseTask(t.Context(), "f", c.in)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q\n got %v\nwant %s", c.in, err, c.want)
		}
	}
}

func TestNotes(t *testing.T) {
	task, err := ParseTask(t.Context(), "f", "#modeo(p, (reflexive)).\n#ilasp_script\n#end.\n#maxhl(2).\n%* open\na.")
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		`f:1:12: ignored the unknown mode option "reflexive"`,
		"f:2:1: skipped an #ilasp_script",
		"f:5:1: this",
	}
	if len(task.Notes) != len(want) {
		t.Fatalf("got %v", task.Notes)
	}
	for i, note := range task.Notes {
		if !strings.HasPrefix(note.String(), want[i]) {
			t.Errorf("got %v, want %s", note, want[i])
		}
	}
}

func TestEqualFactsAreShared(t *testing.T) {
	task, err := ParseTask(t.Context(), "f",
		"#pos(a, {}, {}, {p(\"a.b\",1). q.}). #pos(b, {}, {}, {p(\"a.b\",1). p(1..2). q :- r.}).")
	if err != nil {
		t.Fatal(err)
	}
	a, b := task.Examples[0].Context, task.Examples[1].Context
	if len(a.Facts) != 2 || len(b.Facts) != 1 || len(b.Rules) != 2 || a.Facts[0] != b.Facts[0] {
		t.Errorf("got %v", task)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ParseTask(ctx, "f", "a."); err != context.Canceled {
		t.Errorf("got %v", err)
	}
	silent, writer := io.Pipe()
	defer writer.Close()
	if _, err := ReadTask(ctx, silent, Stdin); err != context.Canceled {
		t.Errorf("got %v while waiting for input", err)
	}
}

func writeFiles(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "p(\"é\").\n#maxp(1).\n#pos(a, {}, {}, {q.}).\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	files := map[string]string{
		"bom": "\uFEFF" + clean, "utf16": wide, "joined": strings.ReplaceAll(clean, "\n", "\n\uFEFF"),
		"crlf": strings.ReplaceAll(clean, "\n", " % é\r\n"), "cr": strings.ReplaceAll(clean, "\n", " % é\r"),
		"line": strings.ReplaceAll(clean, "\n", ""), "latin1": "% caff\xe8\n" + clean,
		"pasted": strings.ReplaceAll(clean, " ", "\u00a0"),
	}
	writeFiles(t, files)
	for name := range files {
		if task, err := ReadTask(t.Context(), nil, name); err != nil || task.String() != clean {
			t.Errorf("%s: got %v, %v", name, task, err)
		}
	}
}

func TestIncludes(t *testing.T) {
	files := map[string]string{
		"main.las":  `#include "sub/a.lp". #include "sub/b.lp". #pos(e, {}, {}, {#include "sub/b.lp".}).`,
		"sub/a.lp":  `a. #include "b.lp".`,
		"sub/b.lp":  "b.",
		"lost.lp":   "\n#include \"nowhere.lp\".",
		"folder.lp": `#include "sub".`,
	}
	for i := range MaxIncludeDepth + 2 {
		files[fmt.Sprint("deep", i)] = fmt.Sprintf(`#include "deep%d".`, i+1)
	}
	writeFiles(t, files)
	task, err := ReadTask(t.Context(), strings.NewReader("c."), "main.las", Stdin, "sub/a.lp")
	if want := "a.\nb.\nc.\n#pos(e, {}, {}, {b.}).\n"; err != nil || task.String() != want {
		t.Errorf("got %v, %v", task, err)
	}
	for name, want := range map[string]string{
		"lost.lp":   "lost.lp:2:1: #include: open nowhere.lp",
		"folder.lp": "not a plain file", "deep0": "nested more than", "main.las": "belongs in a learning task",
	} {
		if _, err := ReadProgram(t.Context(), nil, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
	if _, err := ReadTask(t.Context(), nil, "nowhere.las"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestIncludesAsInClingo(t *testing.T) {
	writeFiles(t, map[string]string{
		"cycle.lp": `a. #include "cycle2.lp".`, "cycle2.lp": `b. #include "./cycle.lp".`,
		"parts/all.lp": `#include "parts/rules.lp".`, "parts/rules.lp": "rules.",
		"parts/both.lp": `#include "x.lp".`, "parts/x.lp": "beside.", "x.lp": "working.",
		"uses.lp": `#include "y.lp".`, "library/y.lp": "library.",
		"contexts.lp": `#pos({}, {}, {#include "x.lp".}). #pos({}, {}, {#include "./x.lp".}).`,
	})
	t.Setenv("CLINGOPATH", "library")
	for _, c := range []struct{ path, background, files, note string }{
		{"cycle.lp", "a.\nb.\n", "cycle.lp cycle2.lp", "cycle2.lp:1:4: skipped this #include"},
		{"parts/all.lp", "rules.\n", "parts/all.lp parts/rules.lp", ""},
		{"parts/both.lp", "working.\n", "parts/both.lp x.lp", "x.lp from the working folder"},
		{"uses.lp", "library.\n", "uses.lp library/y.lp", ""},
		{"contexts.lp", "", "contexts.lp x.lp", ""},
	} {
		task, err := ReadTask(t.Context(), nil, c.path)
		if err != nil {
			t.Fatal(err)
		}
		if task.Background.String() != c.background || filepath.ToSlash(strings.Join(task.Files, " ")) != c.files {
			t.Errorf("%s: got %q from %v", c.path, task.Background, task.Files)
		}
		if (len(task.Notes) == 0) != (c.note == "") || !strings.Contains(fmt.Sprint(task.Notes), c.note) {
			t.Errorf("%s: got the notes %v, want %q", c.path, task.Notes, c.note)
		}
	}
	if program, err := ReadProgram(t.Context(), nil, "uses.lp"); err != nil || len(program.Files) != 2 {
		t.Errorf("a program lists %v, %v", program.Files, err)
	}
}

func TestLinkToAnIncludedFile(t *testing.T) {
	writeFiles(t, map[string]string{"a.lp": "a.", "main.lp": `#include "a.lp". #include "link.lp".`})
	if err := os.Symlink("a.lp", "link.lp"); err != nil {
		t.Skip(err)
	}
	if program, err := ReadProgram(t.Context(), nil, "main.lp"); err != nil || program.String() != "a.\n" {
		t.Errorf("got %q, %v", program, err)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, size := range []struct{ examples, facts, orderings int }{{100, 30, 200}, {10_000, 200, 100_000}} {
		b.Run(fmt.Sprint("examples=", size.examples), func(b *testing.B) {
			var text strings.Builder
			for e := range size.examples {
				fmt.Fprintf(&text, "#pos(item%d, {}, {}, {", e)
				for f := range size.facts {
					fmt.Fprintf(&text, "value(feature%d,%d). ", f, e*(f+7)%(size.examples/100+7))
				}
				text.WriteString("}).\n")
			}
			for o := range size.orderings {
				fmt.Fprintf(&text, "#brave_ordering(o%d@1, item%d, item%d, <).\n", o, o%size.examples,
					o*7%size.examples)
			}
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := ParseTask(b.Context(), "f", text.String()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
