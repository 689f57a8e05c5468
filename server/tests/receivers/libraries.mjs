// Prints which of the secrets in the JSON argument make a published library accept the request in it.
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";

const { profile, headers, body, secrets, now } = JSON.parse(process.argv[2]);
// Both libraries check the signature's age, and the test has moved the sender's clock.
Date.now = () => now * 1000;

const verify = {
  sayren: (secret) => Stripe.webhooks.signature.verifyHeader(body, headers["sayren-signature"], secret, 300),
  standard: (secret) => new Webhook(secret).verify(body, headers),
}[profile];

function accepts(secret) {
  try {
    return Boolean(verify(secret));
  } catch (error) {
    if (/No (signatures found matching|matching signature found)/.test(error.message)) return false;
    throw error;
  }
}
console.log(JSON.stringify(secrets.map(accepts)));
