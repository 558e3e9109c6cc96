package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/cortext/cortext/cortext"
	"github.com/cortext/cortext/internal/capture"
	"github.com/cortext/cortext/internal/media"
)

type listenOptions struct {
	liveOptions
	format    media.Format
	keepAudio bool
}

func newListenCommand(a *app) *cobra.Command {
	o := listenOptions{format: media.Format{Rate: media.SampleRate, Channels: 1, Encoding: "s16le"}}
	cmd := &cobra.Command{
		Use:   "listen [-]",
		Short: "Listen to a microphone, and raise what is asked for",
		Long: `Pass each utterance from a microphone, or from raw PCM on stdin, through the
control loop, and print what is stored and each memory that is raised. What is
overheard never supersedes a note. Ctrl-C stops, and keeps what was heard.`,
		Example: `  cortext_cli listen
  cortext_cli listen --device USB --source kitchen
  arecord -t raw -f S16_LE -r 48000 | cortext_cli listen --rate 48000`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && args[0] != "-" {
				return hinted{errors.New("listen reads a microphone or stdin"), `"cortext_cli remember --file FILE" stores a recording`}
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := runListen(cmd.Context(), a, o, args)
			if errors.Is(err, capture.ErrNoRecorder) {
				return hinted{err, `install PortAudio and pkg-config ("apt install portaudio19-dev pkg-config" or "brew install portaudio pkg-config") ` +
					`and run "make" again, or pipe in raw PCM`}
			}
			return err
		},
	}
	f := cmd.Flags()
	f.BoolVar(&o.keepAudio, "keep-audio", false, "keep the sound as well as its transcript, and sounds with no words")
	f.Var(countFlag(&o.format.Rate, 1), "rate", "stdin's sample rate in `HERTZ` (default 16000)")
	f.Var(countFlag(&o.format.Channels, 1), "channels", "stdin has `N` channels (default 1)")
	f.Var(textFlag(&o.format.Encoding), "encoding", "stdin's `ENCODING`: s16le (default), f32le, u8, s24le, s32le or f64le")
	addLiveFlags(cmd, a, &o.liveOptions, "microphone")
	complete(cmd, "encoding", cobra.ShellCompDirectiveNoFileComp, "s16le", "f32le", "u8", "s24le", "s32le", "f64le")
	for _, name := range []string{"rate", "channels", "encoding"} {
		cmd.MarkFlagsMutuallyExclusive("device", name)
	}
	return cmd
}

func runListen(ctx context.Context, a *app, o listenOptions, args []string) error {
	if o.list {
		return a.printDevices(capture.Microphones(ctx))
	}
	input, err := o.input(args)
	if err != nil {
		return err
	}
	var source capture.Source
	if input == "" {
		source, err = capture.Microphone(ctx, o.device)
	} else {
		source, err = capture.PCM(os.Stdin, o.format)
	}
	if err != nil {
		return err
	}
	r := relay{app: a, liveOptions: o.liveOptions, verb: "listening to", modality: cortext.Audio, media: func(e capture.Event) *cortext.Media {
		if o.keepAudio {
			return cortext.Samples(e.Samples)
		}
		return cortext.Samples(e.Samples).Keeping(nil, "")
	}}
	return r.run(ctx, source, input)
}
