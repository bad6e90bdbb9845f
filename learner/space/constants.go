package space

import (
	"context"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// constantsByType returns the distinct values of each type, in the order declared.
func constantsByType(ctx context.Context, task *syntax.Task) (map[string][]syntax.Term, error) {
	evaluator, err := ground.Compile(ctx, syntax.Program{Consts: task.Background.Consts})
	if err != nil {
		return nil, err
	}
	byType := map[string][]syntax.Term{}
	seen := map[[2]string]bool{}
	for _, constant := range task.Constants {
		values, err := evaluator.Values(ctx, constant.Pos, constant.Value)
		if err != nil {
			return nil, err
		}
		if len(seen)+len(values) > MaxLiterals {
			return nil, syntax.Errorf(constant.Pos, "there are more than the limit of %d constants", MaxLiterals)
		}
		for _, value := range values {
			if key := [2]string{constant.Type, value.String()}; !seen[key] {
				seen[key] = true
				byType[constant.Type] = append(byType[constant.Type], value)
			}
		}
	}
	return byType, nil
}
