package learner

import "slices"

// demands are the hard examples or orderings of a task, by their places in a list.
type demands interface {
	// solve looks for any hypothesis that meets some of them.
	solve(subset []int) (Status, error)

	// firstFailed returns one that the latest such hypothesis fails.
	firstFailed() (place int, found bool, err error)

	// whyUndecided is the error for a status of Unknown.
	whyUndecided() error
}

// findConflict returns a few demands that no hypothesis meets together, or nil if one
// meets them all. Even with an error, what it returns is nil or a conflict.
func findConflict(d demands) ([]int, error) {
	conflict, err := growConflict(d)
	for i := len(conflict) - 2; i >= 0 && err == nil; i-- { // the last one added is needed
		without := slices.Delete(slices.Clone(conflict), i, i+1)
		var status Status
		status, err = d.solve(without)
		if status == Unsatisfiable {
			conflict = without
		}
	}
	return conflict, err
}

// growConflict adds a demand that the latest solution fails until there is no solution.
func growConflict(d demands) ([]int, error) {
	var conflict []int
	for {
		status, err := d.solve(conflict)
		switch {
		case err != nil:
			return nil, err
		case status == Unsatisfiable:
			return conflict, nil
		case status == Unknown:
			return nil, d.whyUndecided()
		}
		failed, found, err := d.firstFailed()
		if err != nil || !found {
			return nil, err
		}
		conflict = append(conflict, failed)
	}
}
