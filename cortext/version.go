package cortext

// Version is that of the library and of every front end. `make version` copies
// it to the C header and the npm package, which need it written out.
const Version = "2.0.0"
