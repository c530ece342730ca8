package typed

// The type `timestamp`, which is written by RFC 3339.

import (
	"strings"
	"time"
)

const (
	notATimestamp  = "expected a time by RFC 3339, such as 2026-01-02T03:04:05Z"
	yearOutOfRange = "the time is outside the years 0000 to 9999"
)

func isInRange(utc time.Time) bool {
	const first, last = -62_167_219_200, 253_402_300_799
	return first <= utc.Unix() && utc.Unix() <= last
}

// AppendTimestamp appends a time in UTC.
func AppendTimestamp(out []byte, instant time.Time) ([]byte, error) {
	if !isInRange(instant) {
		return nil, refusal(yearOutOfRange)
	}
	return instant.UTC().AppendFormat(out, time.RFC3339Nano), nil
}

// Timestamp reads a time, and gives it in UTC.
func (r *Reader) Timestamp() time.Time {
	text, _ := r.borrowText()
	// RFC 3339 allows t and z.
	if strings.ContainsAny(text, "tz") {
		text = strings.NewReplacer("t", "T", "z", "Z").Replace(text)
	}
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil || !isExact(text) {
		r.refuse(notATimestamp)
	} else if !isInRange(instant) {
		r.refuse(yearOutOfRange)
	}
	return instant.UTC()
}

// isExact takes text that time.Parse has read, and refuses what that lets pass: an hour of one digit, a comma for
// the point, an offset of 24 hours or 60 minutes, and digits that it has dropped for being finer than a nanosecond.
func isExact(text string) bool {
	const secondsEnd = len("2006-01-02T15:04:05")
	if text[len("2006-01-02T15")] != ':' || text[secondsEnd] == ',' {
		return false
	}
	fraction, isUTC := strings.CutSuffix(text[secondsEnd:], "Z")
	if !isUTC {
		offset := fraction[len(fraction)-len("07:00"):]
		if hours, minutes, _ := strings.Cut(offset, ":"); hours > "23" || minutes > "59" {
			return false
		}
		fraction = fraction[:len(fraction)-len("+07:00")]
	}
	return len(strings.TrimRight(fraction, "0")) <= len(".999999999")
}
