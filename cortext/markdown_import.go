package cortext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cortext/cortext/internal/memory"
	"github.com/cortext/cortext/internal/pages"
	"github.com/cortext/cortext/operations"
	"github.com/cortext/cortext/store"
)

// sourceMarkdown is the source of the memories that edits to pages make.
const sourceMarkdown = "markdown"

// An Outcome is what became of a line that was changed in an exported page.
type Outcome string

// The outcomes. Only the first two change the store.
const (
	LineAdded     Outcome = "added"     // it is the new memory ID
	LineCorrected Outcome = "corrected" // the memory ID now supersedes Old
	LineDeleted   Outcome = "deleted"   // the page no longer quotes Old, which is kept
	LineOutdated  Outcome = "outdated"  // Old is no longer current
	LineRefused   Outcome = "refused"   // for its Reason
)

// A LineChange reports one line of a page. A dry run gives no ID, and a deleted line has no number.
type LineChange struct {
	Path    string  `json:"path"`
	Line    int     `json:"line,omitempty"`
	Outcome Outcome `json:"outcome"`
	ID      int64   `json:"id,omitempty"`
	Old     int64   `json:"old,omitempty"`
	Reason  string  `json:"reason,omitempty"`
}

// ImportedPages is the result of [Engine.ImportMarkdown].
type ImportedPages struct {
	Changes []LineChange `json:"changes"`
	// Unchanged counts the lines that the store has as they stand.
	Unchanged int `json:"unchanged"`
	// Absent counts the lines whose memories have been forgotten, or are another store's.
	Absent int `json:"absent"`
}

// ImportMarkdown reads a folder that [Engine.ExportMarkdown] wrote, or one of its
// pages. An edited line becomes a correction of its memory, and a new line a memory.
// Nothing is ever deleted, and nothing comes back that was corrected or forgotten
// after the export, so importing again changes nothing. Lines outside the
// scope, which is the whole store by default, are refused.
func (e *Engine) ImportMarkdown(ctx context.Context, scope Scope, path string) (ImportedPages, error) {
	read, err := pages.ReadExport(path)
	if err != nil {
		return ImportedPages{}, err
	}
	return e.importPages(ctx, Filter{Scope: scope}, read, e.options.DryRun)
}

func (e *Engine) importPages(ctx context.Context, f Filter, read map[string]*pages.Page, dryRun bool) (ImportedPages, error) {
	p := &editPlan{Engine: e, ImportedPages: ImportedPages{Changes: []LineChange{}}, edits: map[int64]*edited{}, planned: map[string]bool{}}
	err := e.use(ctx, wholeByDefault(f), func(s memory.Selection) error {
		err := e.store.Holding(s).View(ctx, func(tx *store.Tx) error {
			p.tx, p.selection = tx, s
			for _, path := range slices.Sorted(maps.Keys(read)) {
				if err := p.addPage(path, read[path]); err != nil {
					return err
				}
			}
			return p.correctAll()
		})
		if err == nil && !dryRun {
			err = e.write(ctx, p.drafts, e.putEdit, func(batch []*draft) { e.reviseNew(ctx, batch) })
		}
		return err
	})
	for i, d := range p.drafts {
		c := p.pending[i]
		if c.ID = d.receipt.ID; d.receipt.Err != nil {
			c.Outcome, c.Reason = LineRefused, d.receipt.Err.Error()
		}
		if d.committed || dryRun {
			p.Changes = append(p.Changes, c)
		}
	}
	slices.SortStableFunc(p.Changes, func(a, b LineChange) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return p.ImportedPages, err
}

// putEdit stores a draft, unless another writer has come between since it was planned.
func (e *Engine) putEdit(tx *store.Tx, d *draft) error {
	id, err := tx.IDOf(d.UID)
	forgotten, forgottenErr := tx.WasForgotten(&Memory{UID: d.UID})
	old, oldErr := tx.Memories(memory.Selection{}, d.replaces)
	if err := cmp.Or(err, forgottenErr, oldErr); err != nil {
		return err
	}
	if id != 0 || forgotten || len(old) > 0 && old[0].SupersededBy != 0 {
		d.receipt.Err = errors.New("the store changed during the import")
		return nil
	}
	return e.put(tx, d)
}

// An editPlan works out, on one snapshot, what an import will store.
type editPlan struct {
	*Engine
	ImportedPages
	tx        *store.Tx
	selection memory.Selection
	edits     map[int64]*edited
	planned   map[string]bool // by UID
	drafts    []*draft
	pending   []LineChange // one for each draft
}

// edited is a memory with the edits of its lines, from any page, and where the first is.
type edited struct {
	old     *Memory
	edits   []operations.Edit
	edition int64
	at      LineChange
}

func (p *editPlan) refuse(at LineChange, reason string) {
	at.Outcome, at.Reason = LineRefused, reason
	p.Changes = append(p.Changes, at)
}

func (p *editPlan) addPage(path string, page *pages.Page) error {
	kept := map[int64]bool{}
	for _, item := range page.Items {
		at := LineChange{Path: path, Line: item.Line}
		kept[item.ID] = kept[item.ID] || item.Text != ""
		var err error
		switch {
		case item.UID != "" && item.Text == "":
		case item.UID != "":
			err = p.addQuote(at, item, page.Edition, kept)
		case item.Damaged:
			p.refuse(at, "the line cites a memory and has lost its comment: restore that, or remove the citation to add the line as new")
		default:
			at.Outcome = LineAdded
			err = p.plan(at, Note{Text: item.Words(), Scope: ScopeOf(item.Scope), Kind: item.Kind, Source: sourceMarkdown}, page.Edition)
		}
		if err != nil {
			return err
		}
	}
	deleted, err := p.tx.Present(p.selection, slices.DeleteFunc(slices.Compact(page.Written), func(id int64) bool { return kept[id] })...)
	for _, id := range deleted {
		p.Changes = append(p.Changes, LineChange{Path: path, Outcome: LineDeleted, Old: id})
	}
	return err
}

// addQuote notes how a line differs from the memory that it quotes.
func (p *editPlan) addQuote(at LineChange, item pages.Item, edition int64, kept map[int64]bool) error {
	id, err := p.tx.IDOf(item.UID)
	if err != nil && !errors.Is(err, ErrInvalid) {
		return err
	}
	old, err := one(p.tx, p.selection, id)
	if errors.Is(err, ErrNotFound) {
		p.Absent++
		return nil
	} else if err != nil {
		return err
	}
	at.Old, kept[id] = id, true
	switch {
	case item.Start < 0 || item.End <= item.Start || item.End > len(old.Text):
		p.refuse(at, "the line's comment was changed")
	case item.Says(old.Text[item.Start:item.End]):
		p.Unchanged++
	case item.Damaged && citesLoosely(item.Text, id):
		p.refuse(at, "the line's citation was changed: restore it, or remove all of it")
	default:
		if p.edits[id] == nil {
			p.edits[id] = &edited{old: old, edition: edition, at: at}
		}
		p.edits[id].edits = append(p.edits[id].edits, operations.Edit{Start: item.Start, End: item.End, Text: item.Words()})
	}
	return nil
}

// citesLoosely reports whether a text has what is left of a citation, which must not become part of a memory.
func citesLoosely(text string, id int64) bool { return strings.Contains(text, fmt.Sprint("#", id)) }

// correctAll plans one correction for each memory that was edited.
func (p *editPlan) correctAll() error {
	for _, id := range slices.Sorted(maps.Keys(p.edits)) {
		x := p.edits[id]
		corrected, agree := operations.Edited(x.old, x.edits, p.options.Now())
		if !agree {
			p.refuse(x.at, fmt.Sprintf("memory %d was edited in two places, and differently", id))
			continue
		}
		if x.at.Outcome = LineCorrected; x.old.SupersededBy != 0 {
			x.at.Outcome = LineOutdated
		}
		err := p.plan(x.at, Note{
			Text: corrected.Text, Key: corrected.Key, Scope: ScopeOf(corrected.Scope), Time: corrected.Time, Source: sourceMarkdown,
			Speaker: corrected.Speaker, Session: corrected.Session, Kind: corrected.Kind, Tags: corrected.Tags, Meta: corrected.Meta, Replaces: id,
		}, x.edition)
		if err != nil {
			return err
		}
	}
	return nil
}

// plan adds a note, unless it has been imported before. Its UID follows from the
// export and the edit, so that is known even once it has been forgotten.
func (p *editPlan) plan(at LineChange, n Note, edition int64) error {
	d := newDraft(n, new(Receipt))
	d.UID = p.tx.DerivedUID(fmt.Sprint(edition, " ", n.Replaces, " ", d.Scope, "\x00", strings.Join(strings.Fields(n.Text), "")))
	if n.Replaces != 0 { // it may have the same time, and must come later
		var err error
		if d.UID, err = p.tx.UIDAfter(n.Replaces, d.UID); err != nil {
			return err
		}
	}
	id, err := p.tx.IDOf(d.UID)
	forgotten, forgottenErr := p.tx.WasForgotten(&Memory{UID: d.UID})
	switch refusal := d.admit(); {
	case err != nil || forgottenErr != nil:
		return cmp.Or(err, forgottenErr)
	case id != 0 || p.planned[d.UID]:
		p.Unchanged++
	case forgotten:
		p.Absent++
	case at.Outcome == LineOutdated:
		p.Changes = append(p.Changes, at)
	case refusal != nil:
		p.refuse(at, refusal.Error())
	case d.receipt.Private:
		p.refuse(at, "all of the line is private")
	case !p.selection.Holds(&d.Memory):
		p.refuse(at, "the line belongs to another scope")
	default:
		p.planned[d.UID], p.drafts, p.pending = true, append(p.drafts, d), append(p.pending, at)
	}
	return nil
}
