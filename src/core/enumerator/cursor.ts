export interface Cursor {}
