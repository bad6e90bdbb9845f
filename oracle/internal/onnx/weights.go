package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// elementType is TensorProto.DataType.
type elementType uint64

const (
	float32Type elementType = 1
	int32Type   elementType = 6
	int64Type   elementType = 7
	stringType  elementType = 8
	float64Type elementType = 11
)

// size is the bytes of one value, or zero for a type that is not supported.
func (t elementType) size() int {
	switch t {
	case float32Type, int32Type:
		return 4
	case float64Type, int64Type:
		return 8
	}
	return 0
}

func (t elementType) integer() bool { return t == int32Type || t == int64Type }

// round gives the value that this type would hold.
func (t elementType) round(value float64) float64 {
	switch {
	case t.integer():
		return math.Trunc(value)
	case t == float64Type:
		return value
	}
	return toFloat32(value)
}

func (t elementType) unsupported() error {
	if t == stringType {
		return errors.New("text values are not supported; use an exec: oracle for this model")
	}
	return fmt.Errorf("ONNX data type %d is not supported, only float, double, int32 and int64", t)
}

// tensor decodes a TensorProto, whose values may lie in a file in dir.
func (d *decoder) tensor(message []byte, dir string) (tensor, error) {
	kind := elementType(d.find(message, 2).value)
	if kind.size() == 0 {
		return tensor{}, cmp.Or(d.err, kind.unsupported())
	}
	var shape, values []float64
	external := d.externalData(message)
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			shape = d.appendIntegers(shape, f)
		case 4:
			values = d.appendFloats(values, f, float32Type)
		case 5, 7:
			values = d.appendIntegers(values, f)
		case 9:
			values = d.appendRaw(values, f.bytes, kind)
		case 10:
			values = d.appendFloats(values, f, float64Type)
		}
	}
	t := tensor{shape: toInts(shape), data: values, integer: kind.integer()}
	count, err := elements(t.shape)
	if err != nil {
		return tensor{}, cmp.Or(d.err, err)
	}
	if location, ok := external["location"]; ok && d.err == nil {
		raw, err := readExternal(dir, location, cmp.Or(external["offset"], "0"), count*kind.size())
		if err != nil {
			return tensor{}, fmt.Errorf("its values are in %q, which must lie beside the model: %w", location, err)
		}
		t.data = d.appendRaw(nil, raw, kind)
	}
	if len(t.data) != count {
		d.fail(fmt.Errorf("it has %d values for the shape %v", len(t.data), t.shape))
	}
	return t, d.err
}

// classesIn reads the constant list of class names that scikit-learn indexes to make a label.
func (d *decoder) classesIn(message []byte, dir string) []string {
	if kind := elementType(d.find(message, 2).value); kind.size() != 0 {
		t, _ := d.tensor(message, dir) // a damaged tensor leaves its error in d
		return formatNumbers(t.data)
	}
	var names []string
	for f := range d.fields(message) {
		if f.number == 6 {
			names = append(names, string(f.bytes))
		}
	}
	return names
}
