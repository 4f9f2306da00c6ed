import path from "node:path";
import ts from "typescript";
import { ROOT } from "./run.mjs";

/**
 * For each operation that these files call, the input fields that none of its calls can send. A
 * field of an object, or of a list's objects, is written `metadata.kind`.
 * @param {Record<string, string[]>} groups Source files, by the name of the transport that they make.
 * @returns {Record<string, Record<string, string[]>>}
 */
export function findUnsentFields(groups) {
  const { config } = ts.readConfigFile(path.join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
  const files = Object.values(groups).flat();
  const program = ts.createProgram(files, { ...options, pathsBasePath: ROOT });

  return Object.fromEntries(
    Object.entries(groups).map(([name, group]) => [name, findUnsent(program, group)]),
  );
}

/** @param {ts.Program} program @param {string[]} files */
function findUnsent(program, files) {
  const checker = program.getTypeChecker();
  /** @type {Map<string, string[]>} */
  const unsent = new Map();

  /** @param {ts.Node} node */
  const visit = (node) => {
    const [operation, input] = isCall(node) ? node.arguments : [];
    const declared = input && checker.getContextualType(input);
    if (operation && ts.isIdentifier(operation) && declared && isImported(checker, operation)) {
      const sent = fieldsOf(checker, checker.getTypeAtLocation(input));
      const earlier = unsent.get(operation.text) ?? fieldsOf(checker, declared);
      unsent.set(
        operation.text,
        earlier.filter((field) => !sent.includes(field)),
      );
    }
    ts.forEachChild(node, visit);
  };
  for (const file of files)
    ts.forEachChild(/** @type {ts.Node} */ (program.getSourceFile(file)), visit);

  const entries = [...unsent].filter(([, fields]) => fields.length > 0);
  return Object.fromEntries(entries.map(([name, fields]) => [name, outermost(fields)]));
}

/** @param {ts.Node} node @returns {node is ts.CallExpression} */
function isCall(node) {
  return ts.isCallExpression(node) && /(^|\.)(call|open)$/.test(node.expression.getText());
}

/** @param {ts.TypeChecker} checker @param {ts.Identifier} name */
function isImported(checker, name) {
  return checker.getSymbolAtLocation(name)?.declarations?.some(ts.isImportSpecifier);
}

/**
 * @param {ts.TypeChecker} checker
 * @param {ts.Type} type
 * @returns {string[]}
 */
function fieldsOf(checker, type, depth = 2) {
  if (type.isUnion()) return type.types.flatMap((member) => fieldsOf(checker, member, depth));
  const item = type.getNumberIndexType();
  if (depth === 0 || !(type.flags & ts.TypeFlags.StructuredType)) return [];
  if (item) return fieldsOf(checker, item, depth);

  return type.getProperties().flatMap((field) => {
    const inner = fieldsOf(checker, checker.getTypeOfSymbol(field), depth - 1);
    return [field.name, ...inner.map((name) => `${field.name}.${name}`)];
  });
}

/** @param {string[]} fields */
function outermost(fields) {
  const isCovered = (/** @type {string} */ field) => fields.some((f) => field.startsWith(`${f}.`));
  return [...new Set(fields)].filter((field) => !isCovered(field)).sort();
}
