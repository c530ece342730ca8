package accp

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"unicode/utf8"
)

// explain gives the library's refusal of a script the path of the value at fault, where one value is.
func (s script) explain(err error) error {
	refusal, ok := err.(*Error)
	if !ok {
		return err
	}
	refusal.Offset = -1
	type place struct {
		isMap bool
		key   string
		index int
	}
	var places []place
	for rest := s.withoutHeader(); len(rest) > 0; {
		var step byte
		var operand []byte
		step, operand, rest = rest.next()
		if step == stepKey {
			places[len(places)-1].key = string(operand)
		} else if step != stepEnd && len(places) > 0 {
			places[len(places)-1].index++
		}
		switch {
		case step == stepArray || step == stepMap:
			places = append(places, place{isMap: step == stepMap})
		case step == stepEnd:
			places = places[:len(places)-1]
		case !isWritable(step, operand):
			for depth := len(places) - 1; depth >= 0; depth-- {
				if places[depth].isMap {
					err = inField(err, places[depth].key)
				} else {
					err = inItem(err, places[depth].index-1)
				}
			}
			return err
		}
	}
	return err
}

func isWritable(step byte, operand []byte) bool {
	isFinite := func(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }
	switch step {
	case stepDouble:
		return isFinite(math.Float64frombits(binary.LittleEndian.Uint64(operand)))
	case stepFloat:
		return isFinite(float64(math.Float32frombits(binary.LittleEndian.Uint32(operand))))
	case stepText, stepKey:
		return utf8.Valid(operand)
	case stepNumber:
		_, err := json.Marshal(Number(operand))
		return err == nil
	case stepJSON:
		return json.Valid(operand) && utf8.Valid(operand)
	}
	return true
}
