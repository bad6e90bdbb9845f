//go:build unix

package oracle

import (
	"os"
	"slices"
	"testing"
)

func TestFilesOfONNXIncludeExternalWeights(t *testing.T) {
	const path = "internal/onnx/testdata/pt_default.onnx"
	if got := Files(t.Context(), "onnx:"+path); !slices.Equal(got, []string{path, path + ".data"}) {
		t.Errorf("got %q", got)
	}
}

func TestFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("WEIGHTS", "w.bin")
	for _, name := range []string{"model.py", "my model.py", "w.bin"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for spec, want := range map[string][]string{
		"MLP:pairs.csv":                         {"pairs.csv"},
		"onnx:absent.onnx":                      {"absent.onnx"},
		"exec:python3 model.py --weights=w.bin": {"model.py", "w.bin"},
		`exec:python3 "my model.py"<w.bin`:      {"my model.py", "w.bin"},
		`exec:python3 my\ model.py $WEIGHTS`:    {"my model.py", "w.bin"},
		"exec:python3 model.py 2>> w.bin":       {"model.py"},
		"exec:serve *.bin .":                    {"w.bin"},
		"model.py":                              nil,
	} {
		if got := Files(t.Context(), spec); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
