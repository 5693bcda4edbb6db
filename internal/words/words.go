// Package words spells counts, sizes and shapes for messages, and orders names as people do.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Count puts a number before the singular or the plural, as it needs.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// Bytes spells a size: 24 B, 1.5 MiB.
func Bytes(n int) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, unit := float64(n)/1024, 0
	for size >= 1024 {
		size /= 1024
		unit++
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMGTPE"[unit])
}

// Ints lists numbers with a separator between them.
func Ints(numbers []int, separator string) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, separator)
}

// Tuple spells numbers as Python does: (), (3,) or (2, 3).
func Tuple(numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprintf("(%d,)", numbers[0])
	}
	return "(" + Ints(numbers, ", ") + ")"
}
