package space

import (
	"context"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// addConstants finds the distinct values of each type, in the order declared.
func (l *language) addConstants(ctx context.Context, task *syntax.Task, evaluator *ground.Grounder) error {
	seen := map[[2]string]bool{}
	for _, constant := range task.Constants {
		values, err := evaluator.Values(ctx, constant.Pos, constant.Value)
		if err != nil {
			return err
		}
		if len(seen)+len(values) > MaxLiterals {
			return syntax.Errorf(constant.Pos, "there are more than the limit of %d constants", MaxLiterals)
		}
		if len(values) == 0 {
			l.emptyConstants = append(l.emptyConstants, constant)
		}
		for _, value := range values {
			if key := [2]string{constant.Type, value.String()}; !seen[key] {
				seen[key] = true
				l.constants[constant.Type] = append(l.constants[constant.Type], value)
			}
		}
	}
	return nil
}
