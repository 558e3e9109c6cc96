package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/cortext/cortext/cortext"
)

func (a *app) exportMarkdown(ctx context.Context, filter cortext.Filter, dir string) error {
	report, err := a.engine.ExportMarkdown(ctx, filter, dir)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(report)
	}
	a.warn(report.Warning)
	a.printf("wrote %s to %s", counted(len(report.Written), "page", "pages"), dir)
	for _, path := range report.Removed {
		a.printf("removed %s", path)
	}
	return nil
}

func (a *app) importMarkdown(ctx context.Context, path string, watch bool) error {
	if watch {
		return errors.New("--watch does not apply to exported pages, where it would store half-made edits")
	}
	if err := a.open(ctx); err != nil {
		return err
	}
	report, err := a.engine.ImportMarkdown(ctx, a.scope, path)
	if err != nil && len(report.Changes) == 0 {
		return err
	}
	counts := map[cortext.Outcome]int{}
	for _, c := range report.Changes {
		if counts[c.Outcome]++; !a.json {
			a.printf("%s", changeLine(c))
		}
	}
	if n := counts[cortext.LineRefused]; n > 0 && err == nil {
		err = fmt.Errorf("%s refused", counted(n, "line was", "lines were"))
	}
	if a.json {
		return errors.Join(a.printJSON(report), err)
	}
	a.printf("%s %s and %s (%d lines unchanged, %d not in the store)", a.imported(), counted(counts[cortext.LineCorrected], "correction", "corrections"),
		counted(counts[cortext.LineAdded], "new memory", "new memories"), report.Unchanged, report.Absent)
	return err
}

func changeLine(c cortext.LineChange) string {
	place, stored := fmt.Sprintf("%s:%d", c.Path, c.Line), ""
	if c.ID != 0 {
		stored = fmt.Sprintf(", as #%d", c.ID)
	}
	switch c.Outcome {
	case cortext.LineAdded:
		return fmt.Sprintf("%s: is new%s", place, stored)
	case cortext.LineCorrected:
		return fmt.Sprintf("%s: corrects #%d%s", place, c.Old, stored)
	case cortext.LineDeleted:
		return fmt.Sprintf(`%s: the line of #%d was deleted; the memory is kept, and "forget %[2]d" erases it`, c.Path, c.Old)
	case cortext.LineOutdated:
		return fmt.Sprintf("%s: left out, because #%d is no longer current", place, c.Old)
	default:
		return fmt.Sprintf("%s: refused: %s", place, c.Reason)
	}
}
