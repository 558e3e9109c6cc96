package code

import (
	"fmt"
	"strings"
	"testing"
)

// samples give, for each definition, its first line from 1 and its fullest name.
var samples = []struct{ extension, source, want string }{
	{".go", "package p\n\n// A is one.\nconst A = 1\n\ntype (\n\tT[K any] struct{ x int }\n)\n\n// M does.\n// More.\nfunc (t *T[K]) M() {\n\tvar local = 1\n}\n\nvar v = 2 // trailing\nfunc f() {}\n",
		"3 A, 7 T, 10 T.M, 16 v, 17 f"},
	{".py", "import os\nLIMIT = 3\n\n@cache\ndef load(x):\n    y = 1\n\nclass Store:\n    '''Doc.'''\n\n    # Saves.\n    async def save(self): pass\n",
		"2 LIMIT, 4 load, 8 Store, 11 Store.save"},
	{".js", "/** Doc. */\nexport function a() {}\nconst b = () => {\n  let c = 1\n}\nclass K {\n  m() {}\n}\n", "1 a, 3 b, 6 K, 7 K.m"},
	{".ts", "export interface I {\n  m(): void\n}\ntype U = 1 | 2\nenum E { A }\nnamespace N {\n  export abstract class C {\n    @log\n    run() {}\n  }\n}\n",
		"1 I, 2 I.m, 4 U, 5 E, 7 C, 8 C.run"},
	{".tsx", "export const App = () => <div>hi</div>\n", "1 App"},
	{".rs", "/// Doc.\n#[derive(Debug)]\npub struct P<T>(T);\nimpl<T> Show for P<T> {\n    fn show(&self) {}\n}\nmod m {\n    const N: u8 = 1;\n}\ntrait Show {\n    fn show(&self);\n}\n",
		"1 P, 5 P.show, 8 N, 10 Show, 11 Show.show"},
	{".java", "class A {\n  static final int N = 1;\n  /** Doc. */\n  @Override\n  void run() {}\n  enum E { X }\n}\n", "1 A, 2 A.N, 3 A.run, 6 A.E"},
	{".c", "#define N 3\nint proto(void);\ntypedef struct { int x; } point;\nstruct list *head(struct list *l) {\n}\n#ifdef X\nstruct list {\n  int x;\n};\n#endif\n",
		"1 N, 3 point, 4 head, 7 list"},
	{".cpp", "namespace n {\ntemplate <class T>\nclass Box {\n public:\n  T& get() { return v; }\n};\nvoid Shelf::put(int) {}\n}\n", "2 Box, 5 Box.get, 7 Shelf.put"},
	{".cs", "namespace N;\npublic class A {\n  public int Size { get; }\n  /// Doc.\n  public void Run() {}\n}\n", "2 A, 3 A.Size, 4 A.Run"},
	{".php", "<?php\nnamespace N;\nfunction f() {}\nclass A {\n  const N = 1;\n  public function run() {}\n}\n", "3 f, 4 A, 5 A.N, 6 A.run"},
	{".kt", "val limit = 3\nclass A(val x: Int) {\n  fun run() {}\n}\nfun String.shout() = this\nobject O\n", "1 limit, 2 A, 3 A.run, 5 shout, 6 O"},
	{".swift", "struct A {\n  var size = 1\n  func run() {}\n}\nextension A {\n  func stop() {}\n}\nprotocol P {}\n", "1 A, 2 A.size, 3 A.run, 6 A.stop, 8 P"},
	{".css", "/* Doc. */\n.nav-bar { color: red }\n@media print {\n  #logo { top: 0 }\n}\n", "1 nav-bar, 4 logo"},
	{".sh", "#!/bin/sh\n\nDIR=/tmp\n# Builds.\nbuild() {\n  x=1\n}\n", "3 DIR, 4 build"},
	{".go", "package p\n\nfunc broken( {\n}\n\nfunc whole() {}\n", "3 broken, 6 whole"},
	{".rb", "def a\nend\n", ""},
}

func TestDefinitions(t *testing.T) {
	for _, s := range samples {
		var got []string
		for _, d := range Definitions(s.extension, []byte(s.source)) {
			if len(d.Symbols) > 0 {
				got = append(got, fmt.Sprint(d.First+1, " ", d.Symbols[len(d.Symbols)-1]))
			}
		}
		if got := strings.Join(got, ", "); got != s.want {
			t.Errorf("%s: got %s, want %s", s.extension, got, s.want)
		}
	}
}

func FuzzDefinitionsAreInOrderAndApart(f *testing.F) {
	for _, s := range samples {
		f.Add(s.extension, s.source)
	}
	f.Fuzz(func(t *testing.T, extension, source string) {
		end := 0
		for _, d := range Definitions(extension, []byte(source)) {
			if d.First < end || d.End < d.First {
				t.Fatalf("lines %d to %d follow line %d", d.First, d.End, end)
			}
			end = d.End
		}
	})
}
