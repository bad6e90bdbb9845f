package onnx

import (
	"fmt"
	"math"
	"sync"
)

// elementType is TensorProto.DataType. A float64 holds a value of any of these types.
type elementType uint64

const (
	float32Type elementType = 1
	int32Type   elementType = 6
	int64Type   elementType = 7
	stringType  elementType = 8
	boolType    elementType = 9
	float64Type elementType = 11
)

// size is the bytes of one raw value, or zero for a type that has no such form here.
func (t elementType) size() int {
	switch t {
	case boolType:
		return 1
	case float32Type, int32Type:
		return 4
	case float64Type, int64Type:
		return 8
	}
	return 0
}

func (t elementType) integer() bool  { return t == int32Type || t == int64Type }
func (t elementType) floating() bool { return t == float32Type || t == float64Type }

func (t elementType) check() error {
	if t.size() == 0 && t != stringType {
		return fmt.Errorf("ONNX data type %d is not supported, only float, double, int32, int64, bool and string", t)
	}
	return nil
}

// round changes each value to the one that this type would hold. For + - × ÷ and square roots,
// rounding the float64 result gives exactly what float32 arithmetic gives.
func (t elementType) round(values []float64) {
	switch t {
	case float32Type:
		for i, value := range values {
			values[i] = toFloat32(value)
		}
	case int32Type:
		truncate(values, math.MinInt32)
	case int64Type:
		truncate(values, math.MinInt64)
	case boolType:
		for i, value := range values {
			values[i] = truth(value != 0)
		}
	}
}

// truncate gives the least integer for NaN and for a value out of range, as x86 processors do.
func truncate(values []float64, least float64) {
	for i, value := range values {
		if value >= least && value <= -least {
			values[i] = math.Trunc(value) + 0 // adding zero clears the sign of -0
		} else {
			values[i] = least
		}
	}
}

func toFloat32(value float64) float64 { return float64(float32(value)) }

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// stringTable numbers strings, so that tensors of text hold numbers like any others.
type stringTable struct {
	mutex sync.Mutex
	codes map[string]float64
	texts []string
}

func (s *stringTable) code(text string) float64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	code, known := s.codes[text]
	if !known {
		if s.codes == nil {
			s.codes = map[string]float64{}
		}
		code = float64(len(s.texts))
		s.codes[text] = code
		s.texts = append(s.texts, text)
	}
	return code
}

func (s *stringTable) encode(texts []string) []float64 {
	codes := make([]float64, len(texts))
	for i, text := range texts {
		codes[i] = s.code(text)
	}
	return codes
}

// text is empty for a number that is no code.
func (s *stringTable) text(code float64) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if code >= 0 && code < float64(len(s.texts)) {
		return s.texts[int(code)]
	}
	return ""
}

// format gives the values of a tensor as text.
func (s *stringTable) format(t tensor) []string {
	if t.kind != stringType {
		return formatNumbers(t.data)
	}
	texts := make([]string, len(t.data))
	for i, code := range t.data {
		texts[i] = s.text(code)
	}
	return texts
}
