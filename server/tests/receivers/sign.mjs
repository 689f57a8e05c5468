// Prints the signature that the Standard Webhooks library makes of a secret, an id, a time and a body.
import { Webhook } from "standardwebhooks";

const [secret, id, seconds, body] = process.argv.slice(2);
console.log(new Webhook(secret).sign(id, new Date(seconds * 1000), body));
