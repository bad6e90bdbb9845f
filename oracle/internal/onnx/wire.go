package onnx

import (
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

var (
	errDamaged  = errors.New("not an ONNX model, or a damaged one")
	errTooLarge = errors.New("the model is too large to run here; use an exec: oracle for it")
)

const (
	// messageCost is about what the Go value for one nested message or string takes.
	messageCost = 96
	// branchCost is counted at each pass over a node of a tree.
	branchCost = 16
)

// field is one protobuf field: a number in value, or a string, message or packed list in bytes.
type field struct {
	number protowire.Number
	kind   protowire.Type
	value  uint64
	bytes  []byte
}

// decoder walks protobuf messages. It keeps its first error, after which it yields nothing.
type decoder struct {
	ctx     context.Context
	dir     string // where external weights are
	strings stringTable
	err     error
	spent   int
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// spend counts memory that is about to be used, and reports whether decoding may go on.
func (d *decoder) spend(bytes int) bool {
	before := d.spent
	d.spent += bytes
	if d.spent > maxDecodedBytes {
		d.fail(errTooLarge)
	}
	const checkEvery = 1 << 20
	if before/checkEvery != d.spent/checkEvery {
		d.fail(d.ctx.Err())
	}
	return d.err == nil
}

func (d *decoder) fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := message; len(rest) > 0 && d.err == nil; {
			number, kind, size := protowire.ConsumeTag(rest)
			if size < 0 {
				d.fail(errDamaged)
				return
			}
			rest = rest[size:]
			f := field{number: number, kind: kind}
			switch kind {
			case protowire.VarintType:
				f.value, size = protowire.ConsumeVarint(rest)
			case protowire.Fixed64Type:
				f.value, size = protowire.ConsumeFixed64(rest)
			case protowire.Fixed32Type:
				var bits uint32
				bits, size = protowire.ConsumeFixed32(rest)
				f.value = uint64(bits)
			case protowire.BytesType:
				f.bytes, size = protowire.ConsumeBytes(rest)
				d.spend(messageCost)
			default:
				size = -1
			}
			if size < 0 {
				d.fail(errDamaged)
				return
			}
			rest = rest[size:]
			if !yield(f) {
				return
			}
		}
	}
}

// find follows a path of field numbers through nested messages. A missing field is the zero field.
func (d *decoder) find(message []byte, path ...protowire.Number) field {
	found := field{bytes: message}
	for _, number := range path {
		outer := found.bytes
		found = field{}
		for f := range d.fields(outer) {
			if f.number == number {
				found = f
			}
		}
	}
	return found
}

// appendIntegers appends a repeated integer field, packed or not.
func (d *decoder) appendIntegers(values []float64, f field) []float64 {
	if f.kind != protowire.BytesType {
		d.spend(8)
		return append(values, float64(int64(f.value)))
	}
	for rest := f.bytes; len(rest) > 0 && d.spend(8); {
		value, size := protowire.ConsumeVarint(rest)
		if size < 0 {
			d.fail(errDamaged)
			break
		}
		values = append(values, float64(int64(value)))
		rest = rest[size:]
	}
	return values
}

// appendFloats appends a repeated float or double field, packed or not.
func (d *decoder) appendFloats(values []float64, f field, kind elementType) []float64 {
	if f.kind == protowire.BytesType {
		return d.appendRaw(values, f.bytes, kind)
	}
	var raw [8]byte
	binary.LittleEndian.PutUint64(raw[:], f.value)
	return d.appendRaw(values, raw[:kind.size()], kind)
}

// appendRaw appends little-endian values.
func (d *decoder) appendRaw(values []float64, raw []byte, kind elementType) []float64 {
	size := kind.size()
	if size == 0 || len(raw)%size != 0 {
		d.fail(errDamaged)
		return values
	}
	if !d.spend(len(raw) / size * 8) {
		return values
	}
	values = slices.Grow(values, len(raw)/size)
	for ; len(raw) > 0; raw = raw[size:] {
		var value float64
		switch kind {
		case float32Type:
			value = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw)))
		case float64Type:
			value = math.Float64frombits(binary.LittleEndian.Uint64(raw))
		case boolType:
			value = truth(raw[0] != 0)
		case int32Type:
			value = float64(int32(binary.LittleEndian.Uint32(raw)))
		case int64Type:
			value = float64(int64(binary.LittleEndian.Uint64(raw)))
		}
		values = append(values, value)
	}
	return values
}
