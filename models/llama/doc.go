// Package llama lets Cortext run text models in the system's llama.cpp: those that its own kernels cannot run, and
// any on a GPU. Import it for its effect, and build with the tag llama, without which it is empty:
//
//	import _ "github.com/cortext/cortext/models/llama"
//
// It needs a C++ compiler, and pkg-config must find llama. Once it has opened a model, it holds the process's
// callbacks for llama.cpp's log and for its failed assertions.
package llama
