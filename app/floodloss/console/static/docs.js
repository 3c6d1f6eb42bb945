SwaggerUIBundle({ url: "/openapi.json", dom_id: "#api", validatorUrl: null, docExpansion: "list", defaultModelsExpandDepth: -1 });
