package typed

import (
	"fmt"
	"strconv"

	"accp"
)

// Unbounded is the bound of text, bytes, a list or a map that has none.
const Unbounded = 1<<31 - 1

func overBound(count int, things string, bound int) string {
	return fmt.Sprintf("%d %s are over the bound of %d", count, things, bound)
}

func notInEnum(name string) string {
	return fmt.Sprintf("%.48q is not one of the enum's values", name)
}

func refusal(words string) error {
	return accp.Errorf(accp.ErrTypeMismatch, "%s", words)
}

// NotInEnum is the error for writing an enum that holds none of its values.
func NotInEnum(name string) error {
	return refusal(notInEnum(name))
}

// InField adds a step to an error's path, as it travels outwards.
func InField(err error, name string) error {
	if known, ok := err.(*accp.Error); ok {
		if known.Path != "" && known.Path[0] != '[' {
			name += "."
		}
		known.Path = name + known.Path
	}
	return err
}

func inItem(err error, index int) error {
	return InField(err, "["+strconv.Itoa(index)+"]")
}
