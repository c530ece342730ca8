package script

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"unicode/utf8"
)

// A Place is where a value stands in the container around it.
type Place struct {
	IsInMap bool
	Key     string
	Index   int
}

// Fault reads a script that the library has refused, and returns the way to the first value that cannot be
// written, from the outermost container in. It is empty if no one value is at fault.
func (s Script) Fault() []Place {
	var open []Place
	for rest := s.withoutHeader(); len(rest) > 0; {
		var step Step
		var operand []byte
		step, operand, rest = rest.next()
		if step == Key {
			open[len(open)-1].Key = string(operand)
		} else if step != End && len(open) > 0 {
			open[len(open)-1].Index++
		}
		switch {
		case step == Array || step == Map:
			open = append(open, Place{IsInMap: step == Map, Index: -1})
		case step == End:
			open = open[:len(open)-1]
		case !isWritable(step, operand):
			return open
		}
	}
	return nil
}

func isWritable(step Step, operand []byte) bool {
	switch step {
	case Double:
		return isFinite(math.Float64frombits(binary.LittleEndian.Uint64(operand)))
	case Float:
		return isFinite(float64(math.Float32frombits(binary.LittleEndian.Uint32(operand))))
	case Text, Key:
		return utf8.Valid(operand)
	case Number:
		_, err := json.Marshal(json.Number(operand))
		return err == nil
	case JSON:
		return json.Valid(operand) && utf8.Valid(operand)
	}
	return true
}

func isFinite(number float64) bool {
	return !math.IsNaN(number) && !math.IsInf(number, 0)
}

func (s Script) withoutHeader() Script {
	if s[0] == Route {
		const intentSize = 1
		s = s[stepSize+intentSize:].withoutTexts(3)
	}
	if s[0] == Envelope {
		const flagSize = 1
		s = s[stepSize+3*wordSize+flagSize:].withoutTexts(4)
	}
	return s
}

func (s Script) withoutTexts(count int) Script {
	for range count {
		s = s[lengthSize+binary.LittleEndian.Uint32(s):]
	}
	return s
}

// next takes the first step off a script that has no header.
func (s Script) next() (step Step, operand []byte, rest Script) {
	step = s[0]
	rest = s[stepSize:]
	switch step {
	case Int64, Uint64, Double:
		return step, rest[:wordSize], rest[wordSize:]
	case Float:
		return step, rest[:floatSize], rest[floatSize:]
	case Number, Text, Reference, Key, JSON:
		rest = rest.withoutTexts(1)
		return step, s[TextHeadSize : len(s)-len(rest)], rest
	}
	return step, nil, rest
}
