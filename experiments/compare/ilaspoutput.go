package compare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/textfile"
)

// maxOutput is the most that is read of a solver's output. A theory is a few
// lines, and ILASP's debugging log of a long run some megabytes.
const maxOutput = 64 << 20

// ilaspOutput is what ILASP printed for a task.
type ilaspOutput struct {
	unsatisfiable bool
	theory        syntax.Program
	seconds       *float64 // its own total, which -q leaves out
}

// rules returns the statements of the theory as text.
func (out *ilaspOutput) rules() []string {
	return strings.FieldsFunc(out.theory.String(), func(r rune) bool { return r == '\n' })
}

// readILASP reads the output of ILASP 3 or 4, with or without -q and -d. The
// timings may come before the rules or after them.
func readILASP(ctx context.Context, name string, r io.Reader) (*ilaspOutput, error) {
	text, err := textfile.Read(r, 0, maxOutput)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s is over the limit of %d MB", name, maxOutput>>20)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text = textfile.UnixLines(text)
	out := &ilaspOutput{}
	finished := text != "" && strings.TrimSpace(text) == "" // under -q, the empty theory is an empty line
	timing := regexp.MustCompile(`^[% ]*(Total|Pre-processing|Solve time)\s*:\s*(\d+(?:\.\d+)?(?:e[-+]\d\d?)?)s$`)
	var theory strings.Builder // with the other lines blank, so that errors have their true position
	number := 0
	for line := range strings.Lines(text) {
		number++
		trimmed := strings.TrimSpace(line)
		switch match := timing.FindStringSubmatch(trimmed); {
		case match != nil:
			if seconds, err := strconv.ParseFloat(match[2], 64); err == nil && match[1] == "Total" {
				out.seconds = &seconds
				finished = true
			}
		case trimmed == "" || trimmed[0] == '%':
			finished = finished || strings.Contains(trimmed, "Final Hypothesis")
		case trimmed == "UNSATISFIABLE":
			out.unsatisfiable = true
			finished = true
		case strings.HasPrefix(trimmed, ":~") || strings.HasSuffix(trimmed, "."):
			theory.WriteString(strings.TrimSuffix(line, "\n"))
			finished = true
		default:
			return nil, fmt.Errorf("%s:%d: expected a rule, UNSATISFIABLE or a timing, but found %.60q",
				name, number, trimmed)
		}
		theory.WriteByte('\n')
	}
	if strings.Contains(theory.String(), "#include") {
		return nil, fmt.Errorf("%s: ILASP prints no #include", name)
	}
	out.theory, err = syntax.ParseProgram(ctx, name, strings.TrimRight(theory.String(), "\n"))
	switch {
	case err != nil:
		return nil, err
	case len(out.theory.Consts)+len(out.theory.Shows) > 0:
		return nil, fmt.Errorf("%s: ILASP prints no #const or #show", name)
	case !finished:
		return nil, fmt.Errorf("%s holds no answer", name)
	case out.unsatisfiable && !out.theory.Empty():
		return nil, fmt.Errorf("%s holds both UNSATISFIABLE and a theory", name)
	}
	return out, nil
}
