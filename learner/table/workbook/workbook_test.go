package workbook

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

// packed has the sheets Notes and Flats, with shared and inline strings, a gap, a date and a formula.
func packed(t testing.TB, properties string) []byte {
	const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, file := range [][2]string{
		{"xl/workbook.xml", `<workbook xmlns:r="` + relation + `">` + properties + `<sheets>` +
			`<sheet name="Notes" sheetId="1" r:id="a"/><sheet name="Flats" sheetId="2" r:id="b"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="b" Target="worksheets/sheet2.xml"/></Relationships>`},
		{"xl/styles.xml", `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`},
		{"xl/sharedStrings.xml", `<sst><si><t>id</t></si><si><t>rent</t></si><si><t>built</t></si></sst>`},
		{"xl/worksheets/sheet1.xml", `<worksheet><sheetData>` +
			`<row r="1"><c r="A1"><v>7</v></c></row></sheetData></worksheet>`},
		{"xl/worksheets/sheet2.xml", `<worksheet><sheetData>` +
			`<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c><c r="C1" t="s"><v>2</v></c></row>` +
			`<row r="3"><c r="A3" t="inlineStr"><is><t>a</t></is></c><c r="C3" s="1"><v>45352</v></c></row>` +
			`<row r="4"><c r="A4"><v>2</v></c><c r="B4"><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>` +
			`</sheetData></worksheet>`},
	} {
		w, err := archive.Create(file[0])
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, file[1])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func read(input []byte, sheet string) string {
	r, notes, err := Text("f", bytes.NewReader(input), sheet)
	if err != nil {
		return err.Error()
	}
	text, _ := io.ReadAll(r)
	return string(text) + strings.Join(notes, "")
}

func TestText(t *testing.T) {
	whole := packed(t, "")
	for _, c := range []struct {
		input       []byte
		sheet, want string
	}{
		{whole, "flats", "id\trent\tbuilt\n\t\t\na\t\t2024-03-01\n2\t0.3\t\n"},
		{packed(t, `<workbookPr date1904="1"/>`), "Flats", "2028-03-02"},
		{whole, "", "7\t\nf: only the first of the sheets"},
		{whole, "Houses", `there is no sheet "Houses"`},
		{whole[:len(whole)/2], "", "cannot read it as an .xlsx workbook"},
		{[]byte("\xd0\xcf\x11\xe0"), "", "save it as plain .xlsx"},
		{[]byte("id,x\n"), "", "id,x\n"},
		{[]byte("id,x\n"), "Flats", "no .xlsx workbook"},
	} {
		if got := read(c.input, c.sheet); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add(packed(f, ""))
	f.Fuzz(func(t *testing.T, input []byte) {
		if first := read(input, "Flats"); first != read(input, "Flats") {
			t.Errorf("a second reading differs from %q", first)
		}
	})
}
