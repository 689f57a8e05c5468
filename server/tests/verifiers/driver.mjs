// Prints what the guide's verifier makes of each request in the JSON argument.
import { verify } from "./webhooks/verifier.mjs";

const verdict = ({ headers, body, texts }) => verify(headers, Buffer.from(body), ...texts);
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(verdict)));
