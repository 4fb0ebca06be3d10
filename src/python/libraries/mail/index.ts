/** Clients that send or fetch mail. smtplib is with the standard library. */

import type { Library } from "../../rules/library.js";
import { allOf, wholeName } from "../../rules/name-patterns.js";
import { servicesOf } from "../../rules/services.js";
import { sendsMail } from "../stdlib/sending.js";

const BY_SMTP = wholeName(
  String.raw`flask_mail\.(Mail\(\)(\.connect\(\))?\.send(_message)?|Message\(\)\.send)`,
  String.raw`flask_mailman\.(Email\w+\(\)\.send|Mail\(\)\.send_(mass_)?mail)`,
  String.raw`fastapi_mail\.FastMail\(\)\.send_message`,
  String.raw`aiosmtplib\.(send|SMTP\(\)\.(sendmail|send_message))`,
  String.raw`emails\.(message\.)?(Message|html)\(\)\.send`,
  String.raw`yagmail\.SMTP\(\)\.send`,
);
const BY_SERVICE: Record<string, RegExp> = {
  SMTP: BY_SMTP,
  SendGrid: /^sendgrid\.(sendgrid\.)?SendGridAPIClient\(\)\.(send|client\.mail\.send\.post)$/,
  Postmark: /^postmarker\.core\.PostmarkClient\(\)\.emails\.send\w*$/,
  Resend: /^resend\.(Emails|Batch)\.send$/,
  Mailjet: /^mailjet_rest\.Client\(\)\.send\.create$/,
};

export const mail: Library = {
  rules: Object.values(BY_SERVICE).map(sendsMail),
  // Flask-Mailman is left out: it has a back end that writes files.
  harmless: wholeName(
    allOf(String.raw`flask_mail fastapi_mail aiosmtplib sendgrid\.helpers`),
    String.raw`emails\.(message\.)?(Message|html)|sendgrid\.(sendgrid\.)?SendGridAPIClient|sendgrid\.Mail`,
    String.raw`postmarker\.core\.PostmarkClient|mailjet_rest\.Client|yagmail\.SMTP`,
    `(?!flask_mailman)(${Object.values(BY_SERVICE)
      .map(({ source }) => source)
      .join("|")})`,
  ),
  inventory: servicesOf([
    ...Object.entries(BY_SERVICE).map(([name, names]) => ({ names, kind: "mail" as const, name })),
    { names: /^(imap_tools\.(\w+\.)?MailBox\w*|imapclient\.IMAPClient)$/, kind: "mail", name: "IMAP" },
  ]),
};
