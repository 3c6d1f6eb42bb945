// Trades a token, or the code after a link's #, for a session cookie.

const form = document.querySelector("form");

async function signIn(token) {
  const headers = { "Content-Type": "application/json" };
  const answer = await fetch("/sign-in", { method: "POST", headers, body: JSON.stringify({ token }) });
  if (answer.ok) {
    const then = new URL(new URLSearchParams(location.search).get("then") ?? "/", location.origin);
    location.replace(then.origin === location.origin ? then.href : "/");
    return;
  }
  const { detail } = await answer.json();
  Object.assign(form.querySelector(".fault"), { textContent: detail, hidden: false });
}

function followLink() {
  const code = location.hash.slice(1);
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(code);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(form.elements.token.value);
});
addEventListener("hashchange", followLink);
followLink();
