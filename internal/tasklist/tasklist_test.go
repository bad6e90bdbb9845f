package tasklist

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// folder writes files, given as names and contents in turn.
func folder(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestIndexesAsPeopleSaveThem(t *testing.T) {
	const clean = "name\tflags\toptimal_score\tupper_bound\tilasp4_seconds\n" +
		"a\t--multi-wc -nc\tUNSAT\t-\t>100\n" +
		"b\t\tunknown\t7\t4.5\n"
	want := []Known{
		{Flags: []string{"--multi-wc", "-nc"}, Optimum: new(NoSolution)},
		{UpperBound: new(int64(7)), ILASPSeconds: new(4.5)},
	}
	for kind, index := range map[string]string{
		"clean":             clean,
		"Windows":           "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":           strings.ReplaceAll(clean, "\n", "\r"),
		"title, empty rows": "My tasks\t\n\n" + clean + "\t\t\n\t\t\n",
		"other spellings": strings.NewReplacer("name", " Name", "upper_bound", "Upper bound",
			"\t7\t", "\t7.0\t", "\na\t", "\n\"a.las\"\t").Replace(clean),
	} {
		entries, err := Find(folder(t, "index.tsv", index, "a.las", "", "b.LAS", "", "b.out", ""))
		if err != nil || len(entries) != 2 {
			t.Fatalf("%s: got %v, %v", kind, entries, err)
		}
		if got := []Known{entries[0].Known, entries[1].Known}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", kind, got, want)
		}
	}
}

func TestFaultyIndexes(t *testing.T) {
	for index, want := range map[string]string{
		"name,flags\na,--multi-wc\n":       "separated by tabs",
		"name\tflags\na\t--clingo=other\n": "index.tsv:2: column flags: \"--clingo=other\" is not among",
		"name\tflags\na\tother.las\n":      `"other.las" is not a flag`,
		"name\tflags\na\t--version=5\n":    "--version is 2, 2i, 3 or 4",
		"name\toptimal_score\n\na\tlow\n":  `index.tsv:3: column optimal_score: "low"`,
		"name\tilasp_seconds\na\t4,5\n":    `"4,5" is not a number of seconds`,
		"name\tflags\n\t--multi-wc\n":      "index.tsv:2: the row has no name",
		"name\na\na\n":                     `index.tsv:3: task "a" has two rows`,
	} {
		_, err := Find(folder(t, "index.tsv", index, "a.las", ""))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("index %q: got %v, want %q", index, err, want)
		}
	}
}

func TestEachFileIsListedOnceUnderItsOwnName(t *testing.T) {
	one, two := folder(t, "a.las", ""), folder(t, "a.las", "")
	entries, err := Find(one, filepath.Join(one, "a.las"), two)
	if err != nil || len(entries) != 2 || entries[0].Name == entries[1].Name {
		t.Errorf("got %v, %v", entries, err)
	}
}
