package words

import "strings"

// appendNumber appends a number. A memory's "3.12" is also found by its parts,
// but a query's asks for that number alone.
func (a analyser) appendNumber(dst []Term, start, end int) []Term {
	dst = a.appendExact(dst, Number, start, end)
	if a.query || strings.IndexByte(a.text[start:end], '.') < 0 {
		return dst
	}
	for part := range strings.SplitSeq(a.text[start:end], ".") {
		dst = a.appendExact(dst, Number, start, start+len(part))
		start += len(part) + 1
	}
	return dst
}

// numberEnd returns the end of the number that has been read up to i.
func (a analyser) numberEnd(i, limit int) int {
	for i < limit && (isDigit(a.text[i]) || a.isDecimalPoint(i) || a.isThousands(i)) {
		i++
	}
	return i
}

func (a analyser) isDecimalPoint(i int) bool {
	return a.text[i] == '.' && a.digitAt(i-1) && a.digitAt(i+1)
}

// isThousands reports whether i is at the comma of "1,150", and not of a list
// such as "1,15" or "2023,2024".
func (a analyser) isThousands(i int) bool {
	return a.digitAt(i+1) && a.text[i] == ',' && a.digitAt(i-1) &&
		a.digitAt(i+2) && a.digitAt(i+3) && !a.digitAt(i+4) &&
		(!a.digitAt(i-2) || !a.digitAt(i-3) || !a.digitAt(i-4))
}

func (a analyser) digitAt(i int) bool { return 0 <= i && i < len(a.text) && isDigit(a.text[i]) }

func isDigit(c byte) bool { return c-'0' < 10 }

// unitStart returns where the letters start if a range is figures with an
// ordinal ending or a unit ("14th", "2:30pm", "5kg"), and otherwise its end.
func (a analyser) unitStart(start, end int) int {
	const maxUnit = len("mins")
	i := start
	for i < end && (isDigit(a.text[i]) || strings.IndexByte(".,:-", a.text[i]) >= 0) {
		i++
	}
	if i == start || i == end || end-i > maxUnit || !isDigit(a.text[i-1]) {
		return end
	}
	var buf [maxUnit]byte
	switch string(appendLower(buf[:0], a.text[i:end])) {
	case "st", "nd", "rd", "th", "am", "pm", "ms", "sec", "min", "mins", "h", "hr", "hrs", "yr", "yrs",
		"mg", "mcg", "g", "kg", "lb", "lbs", "oz", "ml", "l", "mm", "cm", "m", "km", "ft", "mi", "mph",
		"kb", "mb", "gb", "tb", "kib", "mib", "gib", "hz", "khz", "mhz", "ghz", "kw", "kwh", "kcal", "px":
		if strings.IndexByte(a.text[i:end], '\'') < 0 {
			return i
		}
	}
	return end
}

// IsOrdinalSuffix reports whether s is the ending of "1st", "2nd", "3rd" or "4th".
func IsOrdinalSuffix(s string) bool {
	return strings.EqualFold(s, "th") || strings.EqualFold(s, "st") ||
		strings.EqualFold(s, "nd") || strings.EqualFold(s, "rd")
}
