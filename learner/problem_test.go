package learner_test

import (
	"reflect"
	"testing"
)

func TestCloneKeepsEveryExportedField(t *testing.T) {
	task := parse(t, "{ q }. 1 ~ :~ q.[1@1] #brave_ordering(a,b)."+twoExamples)
	task.MultiWC = true
	p, err := task.Problem(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	clone := reflect.ValueOf(p.Clone()).Elem()
	for _, field := range reflect.VisibleFields(clone.Type()) {
		if field.IsExported() && clone.FieldByIndex(field.Index).IsZero() {
			t.Errorf("the clone has no %s", field.Name)
		}
	}
}
