package compare

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loas/loas/internal/ilaspflag"
	"github.com/loas/loas/learner"
)

// setting is what the flags of one ILASP column say.
type setting struct {
	version string   // empty for that of the task
	tuning  []string // the other flags, as given
}

// readSetting takes the flags that choose or steer ILASP's search, and refuses the others.
func readSetting(flags []string) (s setting, err error) {
	for len(flags) > 0 {
		use, words, err := ilaspflag.Next(flags)
		switch {
		case err != nil:
			return s, err
		case words == 0:
			return s, fmt.Errorf("%q is not a flag of ILASP", flags[0])
		case use.Name == ilaspflag.Version:
			s.version = use.Given
		case use.Role == ilaspflag.Meaning:
			return s, fmt.Errorf("%s changes the task: give it to compare itself, for every solver", flags[0])
		case use.Role == ilaspflag.Output:
			return s, fmt.Errorf("%s changes what ILASP prints, not how it searches", flags[0])
		case use.Name == ilaspflag.CachePath:
			return s, fmt.Errorf("%s would let a run start from the work of an earlier one", flags[0])
		default:
			s.tuning = append(s.tuning, flags[:words]...)
		}
		flags = flags[words:]
	}
	return s, nil
}

// applied returns the task as ILASP gets it, which has no default version.
func (s setting) applied(task learner.Task) *learner.Task {
	shared := task.SharesLevels()
	task.Version = cmp.Or(s.version, task.Version, learner.DefaultVersion)
	if shared && !task.SharesLevels() {
		task.MultiWC = true
	}
	return &task
}

// CheckILASPFlags returns why flags cannot be those of an [ILASP], or nil.
func CheckILASPFlags(flags []string) error {
	_, err := readSetting(flags)
	return err
}

func nameWithFlags(name string, flags []string) string {
	return strings.Join(append([]string{name}, flags...), " ")
}
