package cli

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/experiments/compare"
)

// passOn spells out those of the named flags that the user gave.
func passOn(c *cli.Context, names ...string) (flags []string) {
	for _, name := range names {
		if c.IsSet(name) {
			flags = append(flags, fmt.Sprintf("--%s=%v", name, c.Value(name)))
		}
	}
	return flags
}

func comparedSolvers(c *cli.Context, known strategies) ([]compare.Solver, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	names := splitList(c.StringSlice("strategy")...)
	if len(names) == 0 || slices.Equal(names, []string{allStrategies}) {
		names = known.names()
	}
	var solvers []compare.Solver
	for _, name := range names {
		if _, err := known.byName(name); err != nil {
			return nil, err
		}
		solvers = addSolver(solvers, compare.Loas{Path: self, Strategy: name, Flags: passOn(c, "threads", "seed")})
	}
	clingos, err := comparedClingos(c)
	if err != nil {
		return nil, err
	}
	ilasps, err := comparedILASPs(c)
	return slices.Concat(solvers, clingos, ilasps), err
}

// peerSettings returns the flags of each row that a peer gets: one row with none by default.
func peerSettings(c *cli.Context, peer string) (settings [][]string, err error) {
	given := c.StringSlice(peer + "-flags")
	switch {
	case len(given) > 0 && !c.IsSet(peer):
		return nil, fmt.Errorf("--%s-flags needs --%s PATH", peer, peer)
	case len(given) == 0:
		given = []string{""}
	}
	for _, flags := range given {
		settings = append(settings, strings.Fields(flags))
	}
	return settings, nil
}

// addSolver leaves out a solver that is there already, since rows go by name.
func addSolver(solvers []compare.Solver, solver compare.Solver) []compare.Solver {
	if slices.ContainsFunc(solvers, func(s compare.Solver) bool { return s.Name() == solver.Name() }) {
		return solvers
	}
	return append(solvers, solver)
}

func comparedClingos(c *cli.Context) (solvers []compare.Solver, err error) {
	settings, err := peerSettings(c, "clingo")
	if err != nil || !c.IsSet("clingo") {
		return nil, err
	}
	if _, err := exec.LookPath(c.String("clingo")); err != nil {
		return nil, fmt.Errorf("--clingo: %w", err)
	}
	for _, flags := range settings {
		solvers = addSolver(solvers, compare.Clingo{Path: c.String("clingo"), Flags: flags})
	}
	return solvers, nil
}

func comparedILASPs(c *cli.Context) (solvers []compare.Solver, err error) {
	settings, err := peerSettings(c, "ilasp")
	if err != nil || !c.IsSet("ilasp") {
		return []compare.Solver{compare.RecordedILASP{}}, err
	}
	var copies []compare.ILASP
	for _, value := range c.StringSlice("ilasp") {
		ilasp, err := findILASP(value)
		if err != nil {
			return nil, fmt.Errorf("--ilasp: %w", err)
		}
		copies = append(copies, ilasp)
	}
	severalPaths := slices.ContainsFunc(copies, func(i compare.ILASP) bool { return i.Path != copies[0].Path })
	for _, found := range copies {
		for _, flags := range settings {
			if err := compare.CheckILASPFlags(flags); err != nil {
				return nil, fmt.Errorf("--ilasp-flags: %w", err)
			}
			ilasp := compare.ILASP{Path: found.Path, Flags: slices.Concat(found.Flags, flags)}
			if severalPaths {
				ilasp.Label = "ILASP at " + ilasp.Path
			}
			solvers = addSolver(solvers, ilasp)
		}
	}
	return solvers, nil
}

// findILASP reads "PATH" or "PATH FLAGS...". The path may hold spaces, so the longest that names a program wins.
func findILASP(value string) (compare.ILASP, error) {
	path := value
	for {
		_, err := exec.LookPath(path)
		if err == nil {
			flags := strings.Fields(value[len(path):])
			return compare.ILASP{Path: path, Flags: flags}, compare.CheckILASPFlags(flags)
		}
		lastFlag := strings.LastIndex(path, " -")
		if lastFlag < 0 {
			return compare.ILASP{}, err
		}
		path = strings.TrimRight(path[:lastFlag], " ")
	}
}
