// Lists the public API of the Go module in the working directory, one fact to a line. A change that could
// break a program changes a line, and one that cannot only adds lines.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	module, err := importer.ForCompiler(token.NewFileSet(), "gc", openCompiled).Import("accp")
	if err != nil {
		log.Fatal(err)
	}
	var lines []string
	for _, name := range module.Scope().Names() {
		if object := module.Scope().Lookup(name); object.Exported() {
			lines = append(lines, describe(object)...)
		}
	}
	slices.Sort(lines)
	fmt.Println(strings.Join(lines, "\n"))
}

// openCompiled gives the compiler's own account of a package, which has the values of C's constants.
func openCompiled(path string) (io.ReadCloser, error) {
	list := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
	list.Stderr = os.Stderr
	file, err := list.Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
}

func describe(object types.Object) []string {
	name, typ := object.Name(), object.Type()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", name, spell(typ), object.Val().ExactString())}
	case *types.Var:
		return []string{fmt.Sprintf("var %s %s", name, spell(typ))}
	case *types.Func:
		return []string{"func " + name + spellSignature(object.Signature())}
	case *types.TypeName:
		if object.IsAlias() {
			return []string{fmt.Sprintf("type %s = %s", name, spell(types.Unalias(typ)))}
		}
	}
	return append(describeType(name, typ), describeMethods(typ)...)
}

func describeType(name string, typ types.Type) (lines []string) {
	switch underlying := typ.Underlying().(type) {
	case *types.Interface:
		// On one line, since a further method would break those who implement it.
		var methods []string
		for method := range underlying.Methods() {
			methods = append(methods, method.Name()+spellSignature(method.Signature()))
		}
		lines = append(lines, fmt.Sprintf("type %s interface { %s }", name, strings.Join(methods, "; ")))
	case *types.Struct:
		lines = append(lines, fmt.Sprintf("type %s struct", name))
		if types.Comparable(typ) {
			lines = append(lines, fmt.Sprintf("type %s struct, comparable", name))
		}
		for index := range underlying.NumFields() {
			if field := underlying.Field(index); field.Exported() {
				line := fmt.Sprintf("type %s struct, %s %s %s", name, field.Name(), spell(field.Type()), underlying.Tag(index))
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	default:
		lines = append(lines, fmt.Sprintf("type %s %s", name, spell(underlying)))
	}
	return lines
}

// describeMethods includes those that an embedded field brings.
func describeMethods(typ types.Type) (lines []string) {
	for _, receiver := range []types.Type{typ, types.NewPointer(typ)} {
		for selection := range types.NewMethodSet(receiver).Methods() {
			if method := selection.Obj().(*types.Func); method.Exported() {
				lines = append(lines, fmt.Sprintf("method (%s) %s%s", spell(receiver), method.Name(), spellSignature(method.Signature())))
			}
		}
	}
	return lines
}

func spell(typ types.Type) string {
	if signature, ok := typ.(*types.Signature); ok {
		return "func" + spellSignature(signature)
	}
	return types.TypeString(typ, func(owner *types.Package) string {
		if owner.Path() == "accp" {
			return ""
		}
		return owner.Path()
	})
}

// spellSignature leaves out the names of parameters, on which no caller depends.
func spellSignature(signature *types.Signature) string {
	parameters := spellAll(signature.Params())
	if last := len(parameters) - 1; signature.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text := "(" + strings.Join(parameters, ", ") + ")"
	if results := spellAll(signature.Results()); len(results) > 0 {
		text += " (" + strings.Join(results, ", ") + ")"
	}
	return text
}

func spellAll(tuple *types.Tuple) (spelled []string) {
	for variable := range tuple.Variables() {
		spelled = append(spelled, spell(variable.Type()))
	}
	return spelled
}
