package onnx

import (
	"cmp"
	"fmt"
)

// tensor decodes a TensorProto, whose values may lie in another file.
func (d *decoder) tensor(message []byte) (tensor, error) {
	t := tensor{kind: elementType(d.find(message, 2).value)}
	if err := t.kind.check(); err != nil {
		return tensor{}, cmp.Or(d.err, err)
	}
	var shape []float64
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			shape = d.appendIntegers(shape, f)
		case 4:
			t.data = d.appendFloats(t.data, f, float32Type)
		case 5, 7:
			t.data = d.appendIntegers(t.data, f)
		case 6:
			t.data = append(t.data, d.strings.code(string(f.bytes)))
		case 9:
			t.data = d.appendRaw(t.data, f.bytes, t.kind)
		case 10:
			t.data = d.appendFloats(t.data, f, float64Type)
		}
	}
	t.shape = toInts(shape)
	count, err := elements(t.shape)
	if err != nil {
		return tensor{}, cmp.Or(d.err, err)
	}
	external := d.externalData(message)
	if location, ok := external["location"]; ok && d.err == nil {
		raw, err := readExternal(d.dir, location, cmp.Or(external["offset"], "0"), count*t.kind.size())
		if err != nil {
			return tensor{}, fmt.Errorf("its values are in %q, which must lie beside the model: %w", location, err)
		}
		t.data = d.appendRaw(nil, raw, t.kind)
	}
	if len(t.data) != count {
		d.fail(fmt.Errorf("it has %d values for the shape %v", len(t.data), t.shape))
	}
	return t, d.err
}
