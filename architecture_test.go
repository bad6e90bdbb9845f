package loas_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	modulePrefix = "github.com/loas/loas/"
	giniModule   = "github.com/go-air/gini"
)

// importRules says what each package may import of this module, besides
// internal/..., which is open to all. The first rule that matches a package applies.
var importRules = []struct{ packages, mayImport string }{
	{"internal/...", ""},
	{"ground/syntax", ""},
	{"ground/...", "ground/..."},
	{"solver/...", "ground solver/..."},
	{"oracle/...", "oracle/..."},
	{"learner/bitset", ""},
	{"learner/space/...", "ground/... solver/... learner/space/..."},
	{"learner/internal/kbest", ""},
	{"learner/internal/costmodel", "ground/..."},
	{"learner/internal/resolve", "ground/syntax"},
	{"learner/internal/theory", "ground/syntax learner/space"},
	{"learner/internal/presolve", "learner/bitset learner/internal/costmodel"},
	{"learner/internal/check", "ground solver/... learner/internal/costmodel"},
	{"learner/internal/compile", "ground/... solver/... learner/space " +
		"learner/internal/costmodel learner/internal/examples learner/internal/resolve"},
	{"learner/internal/examples", "ground/... solver/... learner/internal/costmodel learner/internal/resolve"},
	{"learner/internal/audit", "ground/... solver/... learner/internal/examples"},
	{"learner/rules", "ground/... solver learner/space " +
		"learner/internal/costmodel learner/internal/examples learner/internal/resolve"},
	{"learner", "ground/... solver/... learner/bitset learner/space learner/rules learner/internal/..."},
	{"learner/cnf", "ground solver/... learner"},
	{"learner/internal/problemtest", "learner"},
	{"learner/strategy/...", "ground solver/... learner learner/bitset learner/cnf " +
		"learner/rules learner/internal/costmodel learner/strategy/..."},
	{"learner/auto", "learner learner/rules learner/strategy/..."},
	{"learner/heldout", "ground/syntax learner learner/internal/resolve"},
	{"learner/whynot", "ground/syntax learner learner/space learner/internal/theory"},
	{"learner/export", "ground solver/... learner learner/cnf"},
	{"learner/generate/...", "ground/... learner learner/generate/..."},
	{"learner/strategytest", "ground/... learner learner/rules learner/generate"},
	{"learner/table/...", "ground/... solver/... learner learner/auto learner/bitset learner/table/..."},
	{"examples/...", ""},
	{"experiments/...", "ground/... solver/... learner/... oracle examples/... experiments/..."},
	{"cmd/cli/...", "ground/... solver/... learner/... oracle experiments/... cmd/cli/..."},
	{"cmd/loas", "cmd/cli"},
}

// matches reports whether a path is one of the patterns, in which "/..." stands for any subfolder.
func matches(patterns, path string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		folder, below := strings.CutSuffix(pattern, "/...")
		return path == folder || below && strings.HasPrefix(path, folder+"/")
	})
}

func mayImport(importer, imported string) bool {
	if matches(giniModule+"/...", imported) {
		return matches("solver/sat/...", importer)
	}
	imported, inModule := strings.CutPrefix(imported, modulePrefix)
	for _, rule := range importRules {
		if matches(rule.packages, importer) {
			return !inModule || matches("internal/... "+rule.mayImport, imported)
		}
	}
	return false
}

// packageImports returns what each package imports on any platform, leaving out its tests.
func packageImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if entry.IsDir() {
			_, err := os.Stat(filepath.Join(path, "go.mod"))
			isOtherModule := err == nil
			if isOtherModule || entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
			return nil
		}
		if filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || filepath.Dir(path) == "." {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		folder := filepath.ToSlash(filepath.Dir(path))
		paths := imports[folder]
		for _, spec := range file.Imports {
			paths = append(paths, strings.Trim(spec.Path.Value, `"`))
		}
		slices.Sort(paths)
		imports[folder] = slices.Compact(paths)
		return nil
	})
	if err != nil || len(imports["learner"]) == 0 {
		t.Fatalf("found %d packages: %v", len(imports), err)
	}
	return imports
}

func TestImportsPointOneWay(t *testing.T) {
	for importer, paths := range packageImports(t) {
		for _, imported := range paths {
			if !mayImport(importer, imported) {
				t.Errorf("importRules does not let %s import %s", importer, imported)
			}
		}
	}
}

func TestImportRulesRefuseTheWrongWay(t *testing.T) {
	for importer, imported := range map[string]string{
		"internal/tasklist":        modulePrefix + "learner",
		"ground":                   modulePrefix + "solver",
		"learner/internal/compile": modulePrefix + "learner",
		"learner/internal/audit":   modulePrefix + "learner/internal/check",
		"learner/strategy/bnb":     modulePrefix + "learner/internal/audit",
		"learner/strategy/maxsat":  giniModule + "/z",
		"unlisted":                 "fmt",
	} {
		if mayImport(importer, imported) {
			t.Errorf("%s may import %s", importer, imported)
		}
	}
}

func TestArchitecturePageMapsEveryPackage(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Packages\n")
	section, _, _ = strings.Cut(section, "\n## ")
	unmapped := packageImports(t)
	for line := range strings.Lines(section) {
		row, isRow := strings.CutPrefix(line, "| `")
		if !isRow {
			continue
		}
		cell, _, _ := strings.Cut(row, "` |")
		for name := range strings.SplitSeq(cell, "`, `") {
			if _, exists := unmapped[name]; !exists {
				t.Errorf("docs/architecture.md lists %s twice, or it is no package", name)
			}
			delete(unmapped, name)
		}
	}
	for name := range unmapped {
		t.Errorf("docs/architecture.md leaves out %s", name)
	}
}
