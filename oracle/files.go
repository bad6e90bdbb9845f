package oracle

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/loas/loas/oracle/internal/onnx"
)

// Files lists the files that the model named by spec is known to read, so that a caller can avoid
// writing over them: an ONNX file and its external weights, the pairs of a network, or the existing
// files that a command names. It reports no faults in the spec; [Open] does.
func Files(ctx context.Context, spec string) []string {
	switch kind, argument := splitSpec(spec); kind {
	case "onnx":
		return append([]string{argument}, onnx.ExternalFiles(ctx, argument)...)
	case "mlp":
		return []string{argument}
	case "exec":
		return filesInCommand(argument)
	}
	return nil
}

// filesInCommand tries each word as written and as a shell would expand it. It runs nothing.
func filesInCommand(line string) []string {
	// A word also ends at "=", which finds the file in --weights=FILE.
	shellWord := regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\\.|[^\s;|&<>()=])+`)
	// What a command appends to or overwrites is its output, such as a log.
	shellOutput := regexp.MustCompile(`>+\s*` + shellWord.String())
	shellQuote := regexp.MustCompile(`"([^"]*)"|'([^']*)'|\\(.)`)
	var files []string
	for _, word := range shellWord.FindAllString(shellOutput.ReplaceAllString(line, " "), -1) {
		unquoted := shellQuote.ReplaceAllString(word, "$1$2$3")
		expanded := os.ExpandEnv(unquoted)
		if rest, ok := strings.CutPrefix(expanded, "~/"); ok {
			expanded = filepath.Join(os.Getenv("HOME"), rest)
		}
		matches, _ := filepath.Glob(expanded) // a word need not be a valid pattern
		for _, path := range append(matches, word, unquoted, expanded) {
			if info, err := os.Stat(path); err == nil && !info.IsDir() && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return files
}
