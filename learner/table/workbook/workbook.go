// Package workbook turns a sheet of an .xlsx file into the text that package sheet reads.
package workbook

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/thedatashed/xlsxreader"

	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/sheet"
)

const (
	// maxUnpacked is the most bytes of XML, which takes several times the room of a CSV file.
	maxUnpacked = 4 * sheet.MaxFileSize
	// maxRows is a spreadsheet's own limit.
	maxRows = 1 << 20
)

// Text returns one sheet of a workbook, by default the first, as tab-separated
// text with a line for each row. Input that is no workbook is passed on as it
// is. The name appears in messages.
func Text(name string, r io.Reader, sheetName string) (text io.Reader, notes []string, err error) {
	buffered := bufio.NewReader(r)
	switch start, _ := buffered.Peek(4); { // the next reader meets any error again
	case string(start) == "PK\x03\x04":
		text, notes, err = convert(name, buffered, sheetName)
	case string(start) == "\xd0\xcf\x11\xe0":
		err = errors.New("this is an .xls or a password-protected workbook; save it as plain .xlsx or as CSV")
	case sheetName != "":
		err = fmt.Errorf("this is no .xlsx workbook, so it has no sheet %q", sheetName)
	default:
		text = buffered
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, notes, nil
}

func convert(name string, r io.Reader, sheetName string) (text io.Reader, notes []string, err error) {
	book, err := open(r)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read it as an .xlsx workbook: %w", err)
	}
	index := 0
	if sheetName != "" {
		var found bool
		index, found = naming.NewIndex(book.Sheets).Find(sheetName)
		if !found {
			return nil, nil, fmt.Errorf("there is no sheet %q; the sheets are %q", sheetName, book.Sheets)
		}
	} else if len(book.Sheets) > 1 {
		notes = append(notes, fmt.Sprintf("%s: only the first of the sheets %q is read", name, book.Sheets))
	}
	rows, err := readRows(book, book.Sheets[index])
	if err != nil {
		return nil, nil, err
	}
	return tabSeparated(rows), notes, nil
}

// open unpacks everything once first, since the library takes a damaged sheet for a short one.
func open(r io.Reader) (*book, error) {
	packed, err := io.ReadAll(io.LimitReader(r, sheet.MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(packed) > sheet.MaxFileSize {
		return nil, fmt.Errorf("it may have at most %d MB", sheet.MaxFileSize>>20)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	var size uint64
	for _, file := range archive.File {
		size += min(file.UncompressedSize64, maxUnpacked+1)
		if size > maxUnpacked {
			return nil, fmt.Errorf("it may unpack to at most %d MB", maxUnpacked>>20)
		}
		part, err := file.Open()
		if err != nil {
			return nil, err
		}
		if _, err := io.Copy(io.Discard, part); err != nil {
			return nil, err
		}
	}
	file, err := xlsxreader.NewReaderZip(archive)
	if err != nil {
		return nil, err
	}
	if len(file.Sheets) == 0 {
		return nil, errors.New("it has no sheets")
	}
	daysLater, err := dateOffset(archive)
	return &book{XlsxFile: file, daysLater: daysLater}, err
}

type book struct {
	*xlsxreader.XlsxFile
	daysLater int // that its dates are than the library says
}

// dateOffset is for workbooks that count days from 1904, as old Macs did. The library always counts from 1900.
func dateOffset(archive *zip.Reader) (days int, err error) {
	const from1900To1904 = 1462
	part, err := archive.Open("xl/workbook.xml")
	if err != nil {
		return 0, err
	}
	defer part.Close()
	var workbook struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
	}
	if err := xml.NewDecoder(part).Decode(&workbook); err != nil || !workbook.Properties.From1904 {
		return 0, err
	}
	return from1900To1904, nil
}

// readRows returns the cells by row and column.
func readRows(book *book, sheetName string) (rows [][]string, err error) {
	width := 0
	// Only the end of the channel ends the library's goroutine, so an error does not break the loop.
	for row := range book.ReadRows(sheetName) {
		if err == nil && row.Error != nil {
			err = fmt.Errorf("row %d: %w", row.Index, row.Error)
		}
		var cells []string
		for _, cell := range row.Cells {
			// A cell that does not say where it is follows the one before.
			column := min(max(cell.ColumnIndex(), len(cells)), sheet.MaxColumns)
			cells = append(cells, make([]string, max(0, column-len(cells)))...)
			cells = append(cells, book.cellText(cell))
		}
		width = max(width, len(cells))
		index := max(row.Index-1, len(rows))
		if err == nil && (index >= maxRows || (index+1)*width > sheet.MaxCells) {
			err = fmt.Errorf("a table may have at most %d cells", sheet.MaxCells)
		}
		if err == nil {
			rows = append(rows, make([][]string, index-len(rows))...)
			rows = append(rows, cells)
		}
	}
	return rows, err
}

// cellText gives a number all the digits that a spreadsheet keeps, whatever it shows.
func (b *book) cellText(cell xlsxreader.Cell) string {
	switch cell.Type {
	case xlsxreader.TypeBoolean:
		return strings.ToUpper(strconv.FormatBool(cell.Value == "1"))
	case xlsxreader.TypeDateTime:
		if moment, err := time.Parse(time.RFC3339, cell.Value); err == nil {
			return moment.AddDate(0, 0, b.daysLater).Format(time.DateTime)
		}
		if day, err := time.Parse(time.DateOnly, cell.Value); err == nil {
			return day.AddDate(0, 0, b.daysLater).Format(time.DateOnly)
		}
	case xlsxreader.TypeNumerical:
		if x, err := strconv.ParseFloat(cell.Value, 64); err == nil {
			return strconv.FormatFloat(x, 'g', 15, 64)
		}
	}
	return strings.Join(strings.Fields(cell.Value), " ")
}

func tabSeparated(rows [][]string) io.Reader {
	width := 2 // so that a tab shows what the separator is
	for _, row := range rows {
		width = max(width, len(row))
	}
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	writer.Comma = '\t'
	for _, row := range rows {
		_ = writer.Write(append(row, make([]string, width-len(row))...)) // a buffer takes everything
	}
	writer.Flush()
	return &text
}
