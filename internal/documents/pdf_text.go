package documents

import (
	"bytes"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ledongthuc/pdf"
	"golang.org/x/text/unicode/norm"
)

// A PDF places glyphs, and need not hold a single space or line end. A writer
// follows the pen (ISO 32000-1, 9.4) and puts those where it jumps.
type writer struct {
	*pages
	text     bytes.Buffer
	x, y     float64 // where the last glyph ended
	pictured bool
}

// Jumps of the pen, in units of the font's size.
const wordGap, lineGap, paragraphGap = 0.15, 0.6, 1.7

// A matrix is an affine transformation, in PDF's order.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func (m matrix) moved(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y}.then(m) }

// A pen is the part of the graphics state that places text.
type pen struct {
	ctm, at, line                                      matrix
	font                                               *font
	size, leading, letterSpacing, wordSpacing, stretch float64
}

func (p *pen) newLine(x, y float64) {
	p.line = p.line.moved(x, y)
	p.at = p.line
}

// maxForms is how deep one drawing may lie inside others.
const maxForms = 8

// draw follows the operators of a page, or of a form inside it.
func (w *writer) draw(content, resources pdf.Value, p pen, depth int) {
	if content.IsNull() {
		return
	}
	var saved []pen
	fonts := map[string]*font{}
	pdf.Interpret(content, func(stack *pdf.Stack, operator string) {
		if w.bytes+w.text.Len() > MaxTextBytes || len(saved) > MaxTextBytes>>10 {
			w.bytes += w.text.Len()
			panic("there is no other way to stop the interpreter")
		}
		var args [6]pdf.Value
		var n matrix
		for i := stack.Len() - 1; i >= 0; i-- {
			if v := stack.Pop(); i < len(args) {
				args[i], n[i] = v, v.Float64()
			}
		}
		switch operator {
		case "q":
			saved = append(saved, p)
		case "Q":
			if len(saved) > 0 {
				p, saved = saved[len(saved)-1], saved[:len(saved)-1]
			}
		case "cm":
			p.ctm = n.then(p.ctm)
		case "Tf":
			name := args[0].Name()
			if fonts[name] == nil {
				fonts[name] = w.font(resources.Key("Font").Key(name))
			}
			p.font, p.size = fonts[name], n[1]
		case "Do":
			if form := resources.Key("XObject").Key(args[0].Name()); form.Key("Subtype").Name() != "Form" {
				w.pictured = true
			} else if depth < maxForms {
				own := form.Key("Resources")
				if own.IsNull() {
					own = resources
				}
				w.draw(form, own, p, depth+1)
			}
		default:
			w.write(&p, operator, args, n)
		}
	})
}

// write follows an operator that moves the pen or shows text. N has its arguments as numbers.
func (w *writer) write(p *pen, operator string, args [6]pdf.Value, n matrix) {
	switch operator {
	case "BT":
		p.at, p.line = identity, identity
	case "Tm":
		p.at, p.line = n, n
	case "TD":
		p.leading = -n[1]
		p.newLine(n[0], n[1])
	case "Td":
		p.newLine(n[0], n[1])
	case "T*":
		p.newLine(0, -p.leading)
	case "TL":
		p.leading = n[0]
	case "Tc":
		p.letterSpacing = n[0]
	case "Tw":
		p.wordSpacing = n[0]
	case "Tz":
		p.stretch = n[0] / 100
	case `"`:
		p.wordSpacing, p.letterSpacing, args[0] = n[0], n[1], args[2]
		fallthrough
	case "'":
		p.newLine(0, -p.leading)
		fallthrough
	case "Tj":
		w.show(p, args[0].RawString())
	case "TJ":
		for i := range args[0].Len() {
			item := args[0].Index(i)
			p.at = p.at.moved(-item.Float64()/glyphUnits*p.size*p.stretch, 0)
			w.show(p, item.RawString())
		}
	}
}

func (w *writer) show(p *pen, codes string) {
	if p.font == nil {
		return
	}
	for ; len(codes) >= p.font.codeBytes; codes = codes[p.font.codeBytes:] {
		code := codes[:p.font.codeBytes]
		g := p.font.glyph(code)
		w.jump(p.at.then(p.ctm), p.size)
		w.text.WriteString(g.text)
		end := p.at.moved(g.width*p.size*p.stretch, 0).then(p.ctm)
		w.x, w.y = end[4], end[5]
		advance := g.width*p.size + p.letterSpacing
		if code == " " {
			advance += p.wordSpacing
		}
		p.at = p.at.moved(advance*p.stretch, 0)
	}
}

// jump writes whatever separates the last glyph from one that is placed by m.
func (w *writer) jump(m matrix, size float64) {
	dx, dy, wide, high := m[4]-w.x, m[5]-w.y, m[0]*m[0]+m[1]*m[1], m[2]*m[2]+m[3]*m[3]
	along, across := (dx*m[0]+dy*m[1])/wide/size, math.Abs((dx*m[2]+dy*m[3])/high/size)
	last, _ := utf8.DecodeLastRune(w.text.Bytes())
	switch {
	case w.text.Len() == 0:
	case across > paragraphGap:
		w.text.WriteString("\n\n")
	case across > lineGap && last == '-':
		w.text.Truncate(w.text.Len() - 1)
		w.text.WriteString(lineHyphen)
	case across > lineGap:
		w.text.WriteByte('\n')
	case (along > wordGap || along < -1) && !unicode.IsSpace(last):
		w.text.WriteByte(' ')
	}
}

// glyphUnits is how many units of a glyph's width make the font's size.
const glyphUnits = 1000

type font struct {
	pdf.TextEncoding
	codeBytes    int
	widths       map[int]float64
	defaultWidth float64
	glyphs       map[string]glyph
}

type glyph struct {
	text  string
	width float64
}

func (p *pages) font(dictionary pdf.Value) *font {
	key := dictionary.String()
	if p.fonts[key] == nil {
		p.fonts[key] = newFont(dictionary)
	}
	return p.fonts[key]
}

func newFont(v pdf.Value) *font {
	// The fourteen standard fonts come without widths. Guessing high puts no space inside a word.
	const guess = 600
	simple := pdf.Font{V: v}
	f := &font{TextEncoding: simple.Encoder(), codeBytes: 1, widths: map[int]float64{}, defaultWidth: guess, glyphs: map[string]glyph{}}
	scale, first := 1.0, simple.FirstChar()
	if m := v.Key("FontMatrix"); !m.IsNull() {
		scale = m.Index(0).Float64() * glyphUnits
	}
	for i, width := range simple.Widths() {
		f.widths[first+i] = width * scale
	}
	if v.Key("Subtype").Name() == "Type0" {
		f.codeBytes, f.defaultWidth = 2, glyphUnits
		f.readWidths(v.Key("DescendantFonts").Index(0))
		if v.Key("ToUnicode").IsNull() && !strings.Contains(v.Key("Encoding").Name(), "UCS2") {
			f.TextEncoding = nil
		}
	}
	return f
}

// readWidths reads those of a composite font: "first [width...]" or "first last width".
func (f *font) readWidths(v pdf.Value) {
	if width := v.Key("DW"); !width.IsNull() {
		f.defaultWidth = width.Float64()
	}
	for list, i := v.Key("W"), 0; i+1 < list.Len(); i += 2 {
		first, next := int(list.Index(i).Int64()), list.Index(i+1)
		for j := range next.Len() {
			f.widths[first+j] = next.Index(j).Float64()
		}
		if next.Kind() != pdf.Array {
			for code := max(first, 0); code <= min(int(next.Int64()), math.MaxUint16); code++ {
				f.widths[code] = list.Index(i + 2).Float64()
			}
			i++
		}
	}
}

func (f *font) glyph(code string) glyph {
	g, known := f.glyphs[code]
	if known {
		return g
	}
	number := 0
	for _, b := range []byte(code) {
		number = number<<8 | int(b)
	}
	if g.width, known = f.widths[number]; !known {
		g.width = f.defaultWidth
	}
	if g.width, g.text = g.width/glyphUnits, "\uFFFD"; f.TextEncoding != nil {
		g.text = strings.TrimFunc(f.Decode(code), unicode.IsControl)
	}
	if r, _ := utf8.DecodeRuneInString(g.text); 'ﬀ' <= r && r <= 'ﬆ' {
		g.text = norm.NFKC.String(g.text)
	}
	f.glyphs[code] = g
	return g
}
