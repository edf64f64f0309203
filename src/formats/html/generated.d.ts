// The folder `page`, as scripts/build-page.js builds it. Each text is safe to stand inside its element or comment.
export const script: string;
export const style: string;
export const notices: string;
