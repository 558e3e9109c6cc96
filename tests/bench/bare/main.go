// Bare does nothing. The time that it takes is what starting any Go program costs.
package main

func main() {}
