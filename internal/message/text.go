// Package message holds what every error in the project shares: quoting,
// lists, spelling suggestions and the report of several problems at once.
package message

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Quote returns s as an HCL string literal in which every character is
// visible, so the result is safe both on a terminal and in a configuration.
func Quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i, r := range s {
		switch r {
		case '"', '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case '$', '%':
			b.WriteString(quoteMarker(r, s[i+1:]))
		default:
			writeVisible(&b, r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// quoteMarker escapes a character that could open a template sequence.
// Doubling is HCL's escape, but HCL misreads it after a further marker, so
// those are written as code points.
func quoteMarker(marker rune, rest string) string {
	text := string(marker)
	switch {
	case strings.HasPrefix(rest, "{"):
		return text + text
	case strings.HasPrefix(strings.TrimLeft(rest, "$%"), "{"):
		return fmt.Sprintf(`\u%04x`, marker)
	default:
		return text
	}
}

// Visible escapes the characters of s that a terminal would hide or treat as commands.
func Visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		writeVisible(&b, r)
	}
	return b.String()
}

func writeVisible(b *strings.Builder, r rune) {
	switch {
	case r == '\n':
		b.WriteString(`\n`)
	case r == '\r':
		b.WriteString(`\r`)
	case r == '\t':
		b.WriteString(`\t`)
	case unicode.IsPrint(r) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r):
		b.WriteRune(r)
	case r > 0xffff:
		fmt.Fprintf(b, `\U%08x`, r)
	default:
		fmt.Fprintf(b, `\u%04x`, r)
	}
}

// QuoteAll quotes each of the texts.
func QuoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return quoted
}

// List writes "a, b and c", and only counts the entries after the first 20.
func List(entries []string) string {
	return ListUpTo(entries, shownAtMost)
}

// ListUpTo is List with another bound.
func ListUpTo(entries []string, most int) string {
	if len(entries) > most {
		return fmt.Sprintf("%s and %s more", strings.Join(entries[:most], ", "), Number(len(entries)-most))
	}
	return join(entries, " and ")
}

// Alternatives writes "a, b or c".
func Alternatives(entries []string) string {
	return join(entries, " or ")
}

func join(entries []string, last string) string {
	if len(entries) < 2 {
		return strings.Join(entries, "")
	}
	return strings.Join(entries[:len(entries)-1], ", ") + last + entries[len(entries)-1]
}

// Number writes a count with its thousands grouped.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes "1 item" or "2 items".
func Count(n int, noun string) string {
	return Number(n) + " " + Plural(n, noun, noun+"s")
}

// Plural picks the wording that agrees with n.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// ShellQuote returns text as one word for a POSIX shell.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
