package models

import (
	"context"
	"errors"
	"image"

	"github.com/cortext/cortext/csrc"
)

// A picture is read as a grid of square patches, each a token.
const (
	patchSide   = 16 // pixels
	patchArea   = patchSide * patchSide
	patchValues = 3 * patchArea
	gridSide    = PictureSide / patchSide
	patches     = gridSide * gridSide
)

// A pictureTower is SigLIP's network for pictures. Its last block pools the patches: a learned probe attends to them.
type pictureTower struct {
	packed
	patch     csrc.Matrix
	positions []float32
	blocks    []block
	probe     []float32
}

func (*pictureTower) describe(p *packer) (shape, []byte) {
	return p.shape("siglip", "siglip.vision."), nil
}

func (n *pictureTower) sections(c *carver) {
	n.positions, n.probe, n.patch = c.rows(patches), c.rows(1), c.matrix(patchValues, c.Width)
	n.blocks = c.blocks(true)
}

func (n *pictureTower) fill(p *packer) {
	p.floats("v.position_embd.weight", n.positions, int(n.Width))
	p.floats("v.probe", n.probe, int(n.Width))
	p.matrix(n.patch, nil, "v.patch_embd")
	p.blocks("v.", n.blocks)
	n.fillFirstBlock(p)
}

func (n *pictureTower) load() error {
	if n.Layers < 2 {
		return errors.New("network has no block before the one that pools")
	}
	return n.checkBank()
}

func (n *pictureTower) encode(ctx context.Context, threads int, picture *image.NRGBA) ([]float32, error) {
	q := sequences.Get().(*sequence)
	defer sequences.Put(q)
	q.threads = threads
	s := &q.scratch
	pixels := resize(&s.wide, patches*patchValues)
	cutPatches(pixels, picture)
	q.states = append(q.states[:0], n.positions...)
	s.Multiply(q.states, pixels, n.patch, csrc.Add)
	if err := n.runFirstBlock(ctx, q); err != nil {
		return nil, err
	}
	last, err := q.approach(ctx, n.blocks[1:])
	if err != nil {
		return nil, err
	}
	// The probe takes over the first row. It is neither normalised nor added to the result.
	x := q.states[:n.Width]
	copy(x, n.probe)
	s.Multiply(q.qkv[:last.qkv.Outputs], x, last.qkv, csrc.Store)
	clear(x)
	q.finish(last, 0, 1, s)
	return direction(x, len(x))
}

// cutPatches fills out with a row for each patch: its red values, then green, then blue, each scaled to -1..1.
func cutPatches(out []float32, picture *image.NRGBA) {
	for y := range PictureSide {
		pixels := picture.Pix[y*picture.Stride:]
		for x := range PictureSide {
			at := (y/patchSide*gridSide+x/patchSide)*patchValues + y%patchSide*patchSide + x%patchSide
			for channel, value := range pixels[4*x:][:3] {
				out[at+channel*patchArea] = float32(value)*(2.0/255) - 1
			}
		}
	}
}
