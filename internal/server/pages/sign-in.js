const form = document.querySelector("form");

async function signIn(secret) {
  let problem = "Cortext cannot be reached.";
  try {
    const reply = await fetch("/v1/session", { method: "POST", body: JSON.stringify({ secret }) });
    if (reply.ok) return location.replace("/");
    problem = reply.status === 401 ? "That link or key does not work. Ask for a new one." : (await reply.json()).error;
  } catch {}
  document.querySelector("[role=alert]").textContent = problem;
  form.hidden = false;
}

function followLink() {
  const secret = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (secret) signIn(secret);
  else form.hidden = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(form.elements.key.value.trim());
});
addEventListener("hashchange", followLink);
followLink();
